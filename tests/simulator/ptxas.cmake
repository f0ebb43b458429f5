# NVIDIA's assembler accepts the PTX that a varied list of problems loads on one simulated device.
# Takes SKFFT, PTXAS, ARCHITECTURE and FOLDER.
cmake_minimum_required(VERSION 3.21)

if(PTXAS)
    execute_process(COMMAND ${PTXAS} --help OUTPUT_VARIABLE help)
endif()
if(NOT help MATCHES "'${ARCHITECTURE}'")
    message("Skipped: no ptxas for ${ARCHITECTURE}")
    return()
endif()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
set(ENV{SKFFT_SIMULATOR_DEVICES} ${ARCHITECTURE})
set(ENV{SKFFT_SIMULATOR_DUMP} ${FOLDER})
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/ptxas-problems.txt problems REGEX "^[^#]")
execute_process(COMMAND ${SKFFT} plan --device gpu ${problems} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(GLOB modules ${FOLDER}/*.ptx)
foreach(module IN LISTS modules)
    execute_process(COMMAND ${PTXAS} -O1 -arch=${ARCHITECTURE} ${module} -o ${FOLDER}/last.cubin
                    COMMAND_ERROR_IS_FATAL ANY)
    file(READ ${module} text)
    string(APPEND all "${text}")
endforeach()

# The sample must stay varied when schedules change.
set(wanted fma.rn.f32 fma.rn.f64 cvt.f32.f16 sqrt.rn s8 bar.sync red.release ld.acquire)
if(ARCHITECTURE MATCHES "90|120")
    list(APPEND wanted st.async barrier.cluster griddepcontrol)
endif()
foreach(instruction IN LISTS wanted)
    if(NOT all MATCHES ${instruction})
        message(FATAL_ERROR "No kernel has ${instruction}: add a problem to ptxas-problems.txt")
    endif()
endforeach()
list(LENGTH modules count)
message("ptxas accepts ${count} modules for ${ARCHITECTURE}")
