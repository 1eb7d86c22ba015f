if(TIC_SANITIZER STREQUAL "address")
  # Only the parsers report their coverage, which slows code down.
  set(root ${PROJECT_SOURCE_DIR})
  file(GLOB parsers ${root}/ir/parser.cpp ${root}/ir/verifier.cpp ${root}/cli/data/*.cpp
    ${root}/runtime_lib/bundle/*.cpp ${root}/runtime_lib/cells/*.cpp)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY tic_ir tic_cli tic_runtime_objects
    APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY tic_ir PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()
