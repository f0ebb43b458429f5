foreach(name reference cases planning properties schedules)
    add_executable(transforms_${name} ${name}.c)
    target_link_libraries(transforms_${name} PRIVATE skfft_check Threads::Threads)
endforeach()
add_test(NAME transforms.reference COMMAND transforms_reference)

# Runs a command on the CPU, on the simulator or on a real GPU. Status 3 means no such device.
function(add_device_test device name)
    cmake_parse_arguments(PARSE_ARGV 2 test "" "" "COMMAND;ENVIRONMENT")
    set(test transforms.${device}.${name})
    add_test(NAME ${test} COMMAND ${test_COMMAND})
    set(wish $<IF:$<STREQUAL:${device},cpu>,cpu,gpu>)
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "SKFFT_DEVICE=${wish};${test_ENVIRONMENT}")
    if(device STREQUAL simulated)
        set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
    elseif(device STREQUAL gpu)
        set_tests_properties(${test} PROPERTIES LABELS gpu SKIP_RETURN_CODE 3)
    endif()
endfunction()

set(verify skfft_cli verify --quiet --jobs 2)
set(cases ${CMAKE_CURRENT_SOURCE_DIR}/cases.txt)

foreach(device cpu simulated gpu)
    add_device_test(${device} lengths COMMAND ${verify} --lengths 512)
    add_device_test(${device} random COMMAND ${verify} --random 250 --seed 1 --points 30000)
    add_device_test(${device} fused COMMAND ${verify} --random 300 --seed 2 --points 10000 --fused)
    add_device_test(${device} known_problems COMMAND ${verify} --suite ${cases} --class quick)
    add_device_test(${device} known_values COMMAND transforms_cases)
    add_device_test(${device} properties COMMAND transforms_properties
        "r2c 512x510 inplace" "r2c 5x5x10" "r2c 5x5x10 inplace" "z2z 4x4 4 columns" "z2z 100" "c2c 30x30x30 3 inplace")
endforeach()

foreach(device cpu gpu)
    add_device_test(${device} long COMMAND ${verify} --random 12 --seed 3 --points 1000000)
    add_device_test(${device} known_large_problems COMMAND ${verify} --suite ${cases} --class large)
    add_device_test(${device} huge_known_values COMMAND transforms_cases huge)
    set_tests_properties(transforms.${device}.huge_known_values PROPERTIES LABELS huge)
endforeach()

# Lowered limits bring clusters and hand-overs through L2 within reach of small problems, and stand
# for older GPUs. Other choices of schedule try what the cost model passes over.
set(tiny_clusters shared=4096,processors=4)
set(tiny_l2 cluster=1,shared=4096,l2=262144,processors=4)
set(turing cluster=1,shared=49152,target=75)
set(seed 10)
foreach(limits tiny_clusters tiny_l2 turing)
    math(EXPR seed "${seed} + 1")
    foreach(device simulated gpu)
        add_device_test(${device} ${limits} ENVIRONMENT SKFFT_GPU_LIMITS=${${limits}}
            COMMAND ${verify} --random 100 --seed ${seed} --points 40000)
        add_device_test(${device} ${limits}_fused ENVIRONMENT SKFFT_GPU_LIMITS=${${limits}}
            COMMAND ${verify} --random 100 --seed ${seed} --points 20000 --fused)
        if(NOT limits STREQUAL turing)
            add_device_test(${device} ${limits}_schedules ENVIRONMENT SKFFT_GPU_LIMITS=${${limits}}
                COMMAND ${verify} --suite ${cases} --class schedules --candidates 6)
        endif()
    endforeach()
endforeach()

add_device_test(simulated kinds_of_schedule COMMAND transforms_schedules)
add_device_test(simulated planning COMMAND transforms_planning)
add_device_test(simulated turing_planning ENVIRONMENT SKFFT_GPU_LIMITS=${turing},l2=4194304
    COMMAND transforms_planning)

# Beyond 2^31 or 2^32 elements. They need most of an 80 GB device, and are skipped on a smaller one.
set(huge_batch "c2c 1024 4200000 inplace")
set(huge_volume "c2c 1080x2048x2048 inplace")
set(huge_line "r2c 4299816960 inplace")
set(huge_inverse "c2c 900x900x900 3 inplace")
set(huge_bluestein "z2z 268435457")
foreach(name huge_batch huge_volume huge_line huge_inverse huge_bluestein)
    add_device_test(gpu ${name} COMMAND transforms_properties ${${name}})
    set_tests_properties(transforms.gpu.${name} PROPERTIES LABELS huge RUN_SERIAL ON)
endforeach()
