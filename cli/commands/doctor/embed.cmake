# Writes OUTPUT, a C++ file that defines embedded_smoke_files() as the files in FOLDER that match PATTERN.
# Usage: cmake -DOUTPUT=FILE.cpp -DFOLDER=DIR -DPATTERN=GLOB -P embed.cmake
if(FOLDER)
  file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/${PATTERN})
endif()
set(entries "")
foreach(name IN LISTS names)
  file(SIZE ${FOLDER}/${name} size)
  file(READ ${FOLDER}/${name} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
  string(APPEND entries "    {\"${name}\", {\"${escapes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "// Written by embed.cmake.
// NOLINTBEGIN
#include \"cli/commands/doctor/smoke.h\"

std::vector<tic::cli::EmbeddedFile> tic::cli::embedded_smoke_files() {
  return {\n${entries}  };
}
// NOLINTEND
")
