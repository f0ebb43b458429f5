"""Runs problems on arrays. A call with a cached plan only reads layouts, allocates and launches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from . import _host_work, _native
from ._libraries import Array, Layout, Library, libraries
from ._problem import OPERANDS, Problem

# Room for every shape in a large model. Plans hold kernels and tables, but no work areas.
CACHED_PLANS = 256

# A function from the input's Buffer to a Problem, then its other arguments. Called only to plan.
Request = tuple[Any, ...]
Operands = tuple[Array | None, ...]  # as OPERANDS names them


@dataclass(slots=True)
class Task:
    """A request, planned for arrays of known layouts."""

    shape: tuple[int, ...]
    dtype: Any
    device: Any
    on_gpu: bool
    plan: _native.Plan | None = None  # an empty input needs none
    casts: tuple[Any, ...] = ()  # if set, nothing is planned: the operands must first get these dtypes


Planner = Callable[..., Task]

# A captured graph uses its plans' kernels and tables for as long as it lives, which we cannot see.
_captured: set[_native.Plan] = set()


def make_task(
    request: Request,
    source: Layout,
    operands: tuple[Layout | None, ...],
    target: Layout | None = None,
    in_place: bool = False,
) -> Task:
    library, device = source[:2]
    problem: Problem = request[0](library.buffer(source), *request[1:])
    result, device_name = problem.target, library.device_name(device)
    task = Task(result.shape, library.dtype_of(result.element), device, device_name != "cpu")
    if target:
        _check_out(target[3], target[2], task.shape, task.dtype)
        result = library.buffer(target)
    given = {name: library.buffer(layout) for name, layout in zip(OPERANDS, operands, strict=False) if layout}
    wanted = {name: problem.operand_element(name, buffer.element) for name, buffer in given.items()}
    if any(given[name].element != wanted[name] for name in given):
        task.casts = tuple(name in wanted and library.dtype_of(wanted[name]) for name in OPERANDS)
    elif 0 not in problem.source.shape:
        task.plan = _native.Plan(problem.text(result, given, device_name, in_place))
    return task


shared_planner = lru_cache(CACHED_PLANS)(make_task)


def cache_clear() -> None:
    """Frees the cached plans and the idle work areas."""
    shared_planner.cache_clear()
    _host_work.spare.clear()


def execute(
    request: Request, x: Array, out: Array = None, operands: Operands = (), planner: Planner = shared_planner
) -> Array:
    """Transforms x into out, or into a new array of x's library."""
    library = libraries[type(x)]
    x, source, layout = library.read(x)
    arrays, addresses, layouts = _read_operands(layout, operands) if operands else ((), (), ())
    if out is None:
        task = planner(request, layout, layouts)
    else:
        written, target, out_layout = read_beside(layout, out, "out")
        if written is not out:
            return store(execute(request, x, None, arrays, planner), out)
        task = planner(request, layout, layouts, out_layout, target == source)
    if task.casts:
        return execute(request, x, out, _cast(library, arrays, task.casts), planner)
    if out is None:
        out, target = library.allocate(task.shape, task.dtype, task.device)
    else:
        library.prepare_to_write(out)
    _launch(task, library, out, source, target, addresses)
    return out


def store(result: Array, out: Array) -> Array:
    """Copies a result that could not be computed straight into out."""
    if out is None:
        return result
    library = libraries[type(result)]
    result, _, layout = library.read(result)
    read_beside(layout, out, "out")
    if not hasattr(out, "dtype"):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    _check_out(out.shape, out.dtype, tuple(result.shape), result.dtype)
    library.prepare_to_write(out)
    out[...] = result
    return out


def describe(request: Request, x: Array, operands: Operands, planner: Planner) -> str:
    """The schedule that execute would follow."""
    library = libraries[type(x)]
    _, _, layout = library.read(x)
    arrays, _, layouts = _read_operands(layout, operands)
    task = planner(request, layout, layouts)
    if task.casts:
        return describe(request, x, _cast(library, arrays, task.casts), planner)
    return task.plan.describe() if task.plan else "nothing to compute"


def _check_out(out_shape: Any, out_dtype: Any, shape: tuple[int, ...], dtype: Any) -> None:
    if out_dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {out_dtype}")
    if out_shape != shape:
        raise ValueError(f"out must have shape {shape}, not {tuple(out_shape)}")


def read_beside(source: Layout, array: Array, name: str) -> tuple[Array, int, Layout]:
    """Reads an array that must live where the input does."""
    array, address, layout = libraries[type(array)].read(array)
    if layout[0] is not source[0] or layout[1] != source[1]:
        raise TypeError(f"{name} must be an array of the same library and device as x")
    return array, address, layout


def _read_operands(source: Layout, operands: Operands) -> tuple[tuple[Any, ...], ...]:
    """Their arrays, addresses and layouts."""
    read = [
        (None, 0, None) if array is None else read_beside(source, array, OPERANDS[i])
        for i, array in enumerate(operands)
    ]
    return tuple(zip(*read, strict=True))


def _cast(library: Library, operands: Operands, dtypes: tuple[Any, ...]) -> Operands:
    return tuple(
        a if a is None else library.cast(a, dtype) for a, dtype in zip(operands, dtypes, strict=False)
    )


def _launch(
    task: Task, library: Library, out: Array, source: int, target: int, operands: tuple[int, ...]
) -> None:
    plan = task.plan
    if plan is None:
        out[...] = 0
    elif task.on_gpu:
        work = 0
        if plan.work_size:
            # Held until the launch; after it the allocator reuses the memory in stream order.
            _area, work = library.allocate((plan.work_size,), library.byte, task.device)
        stream = library.stream(task.device)
        if stream and library.is_capturing(task.device):
            _captured.add(plan)
        plan.execute(source, target, work, stream, operands)
    elif plan.work_size:
        area = _host_work.borrow(plan.work_size)
        plan.execute(source, target, area[1], 0, operands)
        _host_work.give_back(area)
    else:
        plan.execute(source, target, 0, 0, operands)
