# cmake -DLIBRARY=... -DMOST_BYTES=... -DNM=... -DOBJDUMP=... -DSTRIP=... -DCONFIG=... -P check_library.cmake
# The shared runtime exports only its C API, is small, and needs only the system's C and C++ libraries.
execute_process(COMMAND ${NM} -D --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[0-9a-f]+ T tic_[a-z_]+\n" "" others "${symbols}")
if(NOT symbols MATCHES " tic_launch\n" OR NOT others STREQUAL "")
  message(FATAL_ERROR "wrong exports:\n${symbols}")
endif()

execute_process(COMMAND ${OBJDUMP} -p ${LIBRARY} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
list(FILTER needed EXCLUDE REGEX " (ld-linux.*|lib(c|m|dl|pthread|gcc_s|stdc\\+\\+|asan|tsan|ubsan))\\.so")
if(needed)
  message(FATAL_ERROR "unexpected dependencies: ${needed}")
endif()

execute_process(COMMAND ${STRIP} -o stripped_${MOST_BYTES} ${LIBRARY} COMMAND_ERROR_IS_FATAL ANY)
file(SIZE stripped_${MOST_BYTES} size)
if(CONFIG STREQUAL "Release" AND size GREATER MOST_BYTES)
  message(FATAL_ERROR "the stripped runtime has ${size} bytes")
endif()
