# Instruments all that follows, for scripts/test-sanitizers and scripts/fuzz. Needs Clang.
if(TIC_SANITIZER STREQUAL "address")
  set(checks address,undefined)
elseif(TIC_SANITIZER STREQUAL "thread")
  set(checks thread)
else()
  message(FATAL_ERROR "TIC_SANITIZER is '${TIC_SANITIZER}'; it can be address or thread")
endif()
add_compile_options(-fsanitize=${checks} -fno-sanitize-recover=all -O1 -gline-tables-only -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${checks})
# Without it, a C program's reports do not say who called operator new in the shared runtime.
add_link_options($<$<LINK_LANGUAGE:C>:-fsanitize-link-c++-runtime>)
