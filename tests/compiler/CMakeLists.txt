# Each data file is a test. Each driver's first lines say how to run it by hand.
set(data ${PROJECT_SOURCE_DIR}/testdata)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)

function(add_test_per_file group driver pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_python_test(${group}/${stem} ${driver} ${file} ${ARGN})
  endforeach()
endfunction()

# One test builds a file with FLAGS, and one for each of ON runs it, so that a device can be skipped alone.
function(add_language_tests group pattern)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ON;FLAGS")
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    set(name ${group}/${stem})
    add_python_test(${name}/build language.py build ${file} ${bundles}/${name} ${arg_FLAGS})
    set_tests_properties(${name}/build PROPERTIES FIXTURES_SETUP ${name})
    foreach(device IN LISTS arg_ON)
      add_python_test(${name}/${device} language.py ${device} ${bundles}/${name})
      set_tests_properties(${name}/${device} PROPERTIES FIXTURES_REQUIRED ${name})
    endforeach()
  endforeach()
endfunction()

set(devices sse4.2 avx2 avx512 vulkan opengl cuda_double)
foreach(group language acceptance)
  set(files ${data}/${group}/*.tk)
  add_language_tests(${group} ${files} ON ${devices} vulkan_minimum opengl_minimum validators ptxas)
  add_language_tests(${group}-O0 ${files} ON ${devices} FLAGS -O0)
  add_language_tests(${group}-debug ${files} ON ${devices} FLAGS --debug)
endforeach()
add_language_tests(language-fast-math ${data}/language/math_*.tk ON ${devices} FLAGS --fast-math)
add_language_tests(acceptance-fast-math ${data}/acceptance/*.tk ON ${devices} ptxas FLAGS --fast-math)
# Each target builds atomics and reductions in two ways, of which the groups above have one.
foreach(stem atomics conflicts reductions scatters)
  add_language_tests(speed-ups ${data}/language/${stem}.tk ON vulkan validators
    FLAGS --enable float_atomics,subgroups)
  add_language_tests(no-speed-ups ${data}/language/${stem}.tk ON cuda_double ptxas
    FLAGS --disable float_atomics,subgroups)
endforeach()

add_language_tests(sums ${data}/sums/*.tk ON sse4.2 avx2 avx512 vulkan opengl)
add_language_tests(sums-O0 ${data}/sums/*.tk ON avx2 FLAGS -O0 -DTERMS=20000000)
add_language_tests(sums-shorter ${data}/sums/*.tk ON cuda_double FLAGS -DTERMS=200000)

add_language_tests(gradients ${data}/gradients/*.tk ON avx2 avx512 vulkan opengl cuda_double validators)

add_test_per_file(workloads workload.py ${PROJECT_SOURCE_DIR}/bench/workloads/*.tk)
add_test_per_file(workloads-fast-math workload.py ${PROJECT_SOURCE_DIR}/bench/workloads/*.tk --fast-math)

add_language_tests(examples ${PROJECT_SOURCE_DIR}/examples/mpm/mpm.tk ON ${devices} validators ptxas)
add_language_tests(examples ${PROJECT_SOURCE_DIR}/examples/sparse/*.tk ON ${devices} validators ptxas FLAGS -DPARTICLES=1000)
add_language_tests(examples-dense ${PROJECT_SOURCE_DIR}/examples/sparse/mpm3d.tk ON sse4.2 FLAGS -DPARTICLES=1000 -DDENSE)
add_language_tests(examples ${PROJECT_SOURCE_DIR}/examples/jelly/jelly.tk ON avx2 avx512 vulkan opengl cuda_double validators
  FLAGS -DSIDE=11 -DCELLS=32)
foreach(files *.tk heat_mpi/*.tk)
  add_language_tests(examples ${PROJECT_SOURCE_DIR}/examples/gallery/${files} ON ${devices} validators ptxas
    FLAGS -DPIXELS=16 -DBODIES=64 -DCELLS=16 -DCOLUMNS=8 -DKNOTS=12 -DSUBSTEPS=2)
endforeach()
foreach(target cpu vulkan opengl)
  add_python_test(examples/mpm/picture-${target} picture.py ${bundles}/examples/mpm ${target})
  set_tests_properties(examples/mpm/picture-${target} PROPERTIES FIXTURES_REQUIRED examples/mpm)
endforeach()

add_test_per_file(diagnostics diagnostic.py ${data}/diagnostics/*.tk)
add_test_per_file(verifier malformed_ir.py ${data}/verifier/*.ir)
add_test_per_file(passes passes.py ${data}/passes/*.ir)
add_python_test(passes/every_pass_has_a_test passes.py --coverage ${data}/passes)

add_test_per_file(round_trip round_trip.py ${data}/acceptance/*.tk)
foreach(stem atomics constants layouts messages)
  add_python_test(round_trip/${stem} round_trip.py ${data}/language/${stem}.tk)
endforeach()
add_python_test(round_trip/mpm round_trip.py ${PROJECT_SOURCE_DIR}/examples/mpm/mpm.tk --fast-math)

foreach(suite Workloads Plans Capabilities Updates)
  add_python_test(shapes/${suite} -m unittest test_shapes.${suite})
endforeach()
foreach(suite Vulkan Cuda)
  add_python_test(shapes/${suite} -m unittest test_gpu_shapes.${suite})
endforeach()
add_python_test(arguments -m unittest test_arguments)
add_python_test(losses -m unittest test_losses)
add_python_test(debug -m unittest test_debug)
add_python_test(capabilities -m unittest test_capabilities)
