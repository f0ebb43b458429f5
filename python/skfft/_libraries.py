"""What Skipper needs from NumPy, CuPy and PyTorch: addresses, layouts, memory and streams."""

import sys
from abc import ABC, abstractmethod
from math import gcd
from typing import Any

import numpy
from numpy import asarray, empty

from ._native import address_of
from ._problem import Buffer, Element

Array = Any
# The library, device, dtype, shape and strides of an array, each as the library reports it.
Layout = tuple["Library", Any, Any, tuple[int, ...], tuple[int, ...]]

_ELEMENTS = {
    "int8": Element("i8", False),
    "int16": Element("i16", False),
    "bfloat16": Element("bf16", False),
    "float16": Element("f16", False),
    "float32": Element("f32", False),
    "float64": Element("f64", False),
    "complex32": Element("f16", True),
    "complex64": Element("f32", True),
    "complex128": Element("f64", True),
}


class LongDouble(TypeError):
    """The one type that SciPy transforms and Skipper does not."""


def stored_type(dtype: Any) -> str:
    """Skipper's name for the floating-point type in a dtype of any library."""
    name = str(dtype).removeprefix("torch.")
    if name not in _ELEMENTS:
        name = numpy.dtype(dtype).name
    if name not in _ELEMENTS or name.startswith("int"):
        raise TypeError(f"dtype must be a floating-point type of at most double precision, not {name}")
    return _ELEMENTS[name].type


class Library(ABC):
    """One array library."""

    strides_in_bytes = True

    def __init__(self, module: Any) -> None:
        self.module = module
        self.dtypes = {
            element: self.dtype(name) for name, element in _ELEMENTS.items() if hasattr(module, name)
        }
        self.elements = {dtype: element for element, dtype in self.dtypes.items()}
        self.byte = self.dtype("uint8")

    def buffer(self, layout: Layout) -> Buffer:
        """A layout in Skipper's terms."""
        _, _, dtype, shape, strides = layout
        element = self.elements[dtype]
        unit = element.size if self.strides_in_bytes else 1
        return Buffer(element, tuple(shape), tuple(stride // unit for stride in strides))

    def dtype(self, name: str) -> Any:
        return numpy.dtype(name)

    def dtype_of(self, element: Element) -> Any:
        if element not in self.dtypes:
            kind = "complex" if element.is_complex else "real"
            raise TypeError(f"{self.module.__name__} has no {kind} dtype that stores {element.type}")
        return self.dtypes[element]

    def cast(self, array: Array, dtype: Any) -> Array:
        return array.astype(dtype)

    def make_readable(self, array: Array) -> Array:
        """A packed copy in native byte order. Types that Skipper cannot read become float64."""
        dtype = array.dtype.newbyteorder("=")
        if dtype.char in "gG":
            raise LongDouble("Skipper has no long double: convert to float64 or complex128")
        return self.cast(array, dtype if dtype in self.elements else self.dtype("float64"))

    def prepare_to_write(self, array: Array) -> None:  # noqa: B027
        """Refuses an output that may not change, and tells the library that it will."""

    def is_capturing(self, device: Any) -> bool:
        return False

    def stream(self, device: Any) -> int:
        return 0

    @abstractmethod
    def read(self, array: Array) -> tuple[Array, int, Layout]:
        """The array, or a copy if Skipper cannot address it, with its address and layout."""

    @abstractmethod
    def allocate(self, shape: tuple[int, ...], dtype: Any, device: Any) -> tuple[Array, int]:
        """A packed array for use on the current stream, and its address."""

    @abstractmethod
    def device_name(self, device: Any) -> str:
        """The device in a problem's text."""


class NumPy(Library):
    def read(self, array: Array) -> tuple[Array, int, Layout]:
        array = asarray(array)
        dtype = array.dtype
        if dtype in self.elements and (address := address_of(array)):
            return array, address, (self, None, dtype, array.shape, array.strides)
        return self.read(self.make_readable(array))

    def allocate(self, shape: tuple[int, ...], dtype: Any, device: Any) -> tuple[Array, int]:
        array = empty(shape, dtype)
        return array, address_of(array)

    def prepare_to_write(self, array: Array) -> None:
        if not array.flags.writeable:
            raise ValueError("out is read-only")

    def device_name(self, device: Any) -> str:
        return "cpu"


class CuPy(Library):
    def read(self, array: Array) -> tuple[Array, int, Layout]:
        dtype, strides, memory = array.dtype, array.strides, array.data
        if dtype in self.elements and gcd(address := memory.ptr, *strides) % dtype.itemsize == 0:
            return array, address, (self, memory.device_id, dtype, array.shape, strides)
        return self.read(self.make_readable(array))

    def cast(self, array: Array, dtype: Any) -> Array:
        with array.device:
            return array.astype(dtype)

    def allocate(self, shape: tuple[int, ...], dtype: Any, device: Any) -> tuple[Array, int]:
        if self.module.cuda.runtime.getDevice() != device:
            with self.module.cuda.Device(device):
                return self.allocate(shape, dtype, device)
        array = self.module.ndarray(shape, dtype)
        return array, array.data.ptr

    def stream(self, device: Any) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def is_capturing(self, device: Any) -> bool:
        return bool(self.module.cuda.get_current_stream(device).is_capturing())

    def device_name(self, device: Any) -> str:
        return f"gpu{device}"


class PyTorch(Library):
    strides_in_bytes = False

    def dtype(self, name: str) -> Any:
        return getattr(self.module, name)

    def read(self, array: Array) -> tuple[Array, int, Layout]:
        torch = self.module
        forward_mode = torch.autograd.forward_ad
        if (array.requires_grad and torch.is_grad_enabled()) or (
            forward_mode._current_level >= 0 and forward_mode.unpack_dual(array).tangent is not None
        ):
            raise RuntimeError("skfft does not record gradients: use torch.fft, or detach() the tensor")
        dtype = array.dtype
        if dtype not in self.elements:
            return self.read(array.to(torch.float64))
        # Lazy conjugates and negatives are flags, which the memory does not show.
        if array.is_conj() or array.is_neg():
            return self.read(array.resolve_conj().resolve_neg())
        address = array.data_ptr()
        if address % dtype.itemsize:
            return self.read(array.clone())
        return array, address, (self, array.device, dtype, array.shape, array.stride())

    def cast(self, array: Array, dtype: Any) -> Array:
        return array.to(dtype)

    def allocate(self, shape: tuple[int, ...], dtype: Any, device: Any) -> tuple[Array, int]:
        array = self.module.empty(shape, dtype=dtype, device=device)
        return array, array.data_ptr()

    def prepare_to_write(self, array: Array) -> None:
        # A backward pass that saved this tensor must notice the change.
        if not array.is_inference():
            self.module.autograd.graph.increment_version(array)

    def stream(self, device: Any) -> int:
        # As Triton does: torch.cuda.current_stream costs microseconds.
        return int(self.module._C._cuda_getCurrentRawStream(device.index))

    def is_capturing(self, device: Any) -> bool:
        return bool(self.module.cuda.is_current_stream_capturing())

    def device_name(self, device: Any) -> str:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"Skipper runs on cpu and cuda devices, not on {device.type}")
        return "cpu" if device.type == "cpu" else f"gpu{device.index}"


class Libraries(dict[type, Library]):
    """The library of each type of array. None is imported here: whoever has an array has done so."""

    def __missing__(self, array_type: type) -> Library:
        for name, class_name, adapter in (("torch", "Tensor", PyTorch), ("cupy", "ndarray", CuPy)):
            base = getattr(sys.modules.get(name), class_name, None)
            if base is array_type:
                return self.setdefault(array_type, adapter(sys.modules[name]))
            if base and issubclass(array_type, base):
                return self[base]
        return self[numpy.ndarray]


libraries = Libraries({numpy.ndarray: NumPy(numpy)})
