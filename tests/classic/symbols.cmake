# A drop-in has cuFFT's SONAME, exports cuFFT's functions under cuFFT's version node and nothing
# else but SetCompatibilityMode, and brings no library beyond the C library into a program.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/cufft-symbols.txt expected) # the exports of cuFFT 12.0.0
list(APPEND expected cufftSetCompatibilityMode)
if(MAJOR EQUAL 11)
    list(APPEND expected __cufftXtSetJITCallback_12_7)
endif()
list(TRANSFORM expected APPEND @@libcufft.so.${MAJOR})

execute_process(COMMAND ${NM} -D --defined-only ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [B-Za-z] [^\n]+" exported "${table}") # A is the version node itself
list(TRANSFORM exported REPLACE "^ T " "")
set(missing ${expected})
list(REMOVE_ITEM missing ${exported})
list(REMOVE_ITEM exported ${expected})
if(missing OR exported)
    message(FATAL_ERROR "missing: ${missing}\nunexpected: ${exported}")
endif()

execute_process(COMMAND ${READELF} -d ${LIBRARY} OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED[^\n]+" needed "${dynamic}")
list(FILTER needed EXCLUDE REGEX "\\[(ld-linux|lib(c|m|dl|pthread|asan|tsan|ubsan)\\.so)")
if(needed OR NOT dynamic MATCHES "SONAME[^\n]+\\[libcufft.so.${MAJOR}\\]")
    message(FATAL_ERROR "wrong SONAME, or another library is needed:\n${dynamic}")
endif()
