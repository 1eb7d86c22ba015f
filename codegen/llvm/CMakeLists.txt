find_program(TIC_LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${TIC_LLVM_CONFIG} --prefix OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
set(TIC_LLVM_PREFIX ${prefix} CACHE PATH "Where LLVM, Clang and LLD 22 are installed")
find_library(TIC_LLVM_LIBRARY LLVM PATHS ${TIC_LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
find_program(TIC_LLD ld.lld PATHS ${TIC_LLVM_PREFIX}/bin NO_DEFAULT_PATH REQUIRED)
add_library(tic_llvm INTERFACE)
target_include_directories(tic_llvm SYSTEM INTERFACE ${TIC_LLVM_PREFIX}/include)
target_link_libraries(tic_llvm INTERFACE ${TIC_LLVM_LIBRARY})

target_sources(tic_codegen PRIVATE back_end.cpp bytecode.cpp cubin.cpp function_emitter.cpp link.cpp nvptx_emitter.cpp nvptx_images.cpp ptx.cpp
  scratch_folder.cpp cpu.cpp cpu_emitter.cpp long_functions.cpp costly_passes.cpp wide_masks.cpp avx512_faults.cpp
  member_accesses.cpp aligned_arrays.cpp object_symbols.cpp passed_values.cpp flushing_mode.cpp)
target_link_libraries(tic_codegen PRIVATE tic_llvm)
target_precompile_headers(tic_codegen PRIVATE <deque> <set> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
set_source_files_properties(link.cpp TARGET_DIRECTORY tic_codegen
  PROPERTIES COMPILE_DEFINITIONS TIC_LLD="${TIC_LLD}")
