add_executable(cuda_test contexts.c fixture.c graphs.c resources.c streams.c variables.c)
# Only the simulator's header: the loader chooses between it and a real driver.
target_include_directories(cuda_test PRIVATE $<TARGET_PROPERTY:simulator,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(cuda_test PRIVATE skfft m Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(cuda_test simulator)

set(anywhere
    one_plan_on_two_streams two_plans_at_once stream_destroyed_between_turns destroyed_while_running
    many_threads replay life_cycle_during_capture first_plan_during_capture no_current_context
    callers_own_context context_destroyed device_reset destroyed_at_exit memory_levels_off limits
    schedule_choice)
set(simulated_only
    graph_areas_go_with_their_graphs plans_share_kernels_and_tables nothing_waits small_objects_level_off
    planning_waits_only_for_uploads fast_lengths_need_no_context unused_memory_makes_room_for_a_copy
    new_lengths_level_off each_driver_call_fails each_call_fails_in_a_new_context)

foreach(name IN LISTS anywhere simulated_only)
    add_test(NAME cuda.simulated.${name} COMMAND cuda_test ${name})
    set_tests_properties(cuda.simulated.${name} PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
endforeach()
foreach(name IN LISTS anywhere)
    add_test(NAME cuda.gpu.${name} COMMAND cuda_test ${name})
    set_tests_properties(cuda.gpu.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endforeach()
# It reads the free memory of the whole device.
set_tests_properties(cuda.gpu.memory_levels_off PROPERTIES RUN_SERIAL ON)

find_package(CUDAToolkit 12 QUIET)
if(CUDAToolkit_FOUND)
    add_library(cuda_toolkit_facts OBJECT facts.c)
    target_compile_definitions(cuda_toolkit_facts PRIVATE WITH_TOOLKIT)
    target_include_directories(cuda_toolkit_facts SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    add_executable(cuda_declarations_test declarations.c facts.c $<TARGET_OBJECTS:cuda_toolkit_facts>)
    foreach(target cuda_toolkit_facts cuda_declarations_test)
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    endforeach()
    add_test(NAME cuda.declarations COMMAND cuda_declarations_test)
endif()
