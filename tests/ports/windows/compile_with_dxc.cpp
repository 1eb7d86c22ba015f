// Compiles shaders with dxcompiler.dll, and prints its errors. Usage: compile_with_dxc FILE...
#include <windows.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

namespace {

// The starts of the interfaces in dxcapi.h, which MinGW lacks.
struct Blob : IUnknown {
  virtual const char* data() = 0;
  virtual size_t size() = 0;
};
struct Outcome : IUnknown {
  virtual HRESULT status(HRESULT*) = 0;
  virtual HRESULT code(Blob**) = 0;
  virtual HRESULT errors(Blob**) = 0;
};
struct Source {
  const void* data;
  size_t size;
  UINT encoding;
};
struct Compiler : IUnknown {
  virtual HRESULT compile(const Source*, const wchar_t** arguments, UINT count, void* includes, REFIID,
                          Outcome**) = 0;
};

constexpr GUID compiler_class{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID compiler_interface{
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID outcome_interface{
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

bool compiles(Compiler& compiler, const char* path) {
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const Source source{text.data(), text.size(), CP_UTF8};
  const wchar_t* arguments[] = {L"-T", L"cs_6_0", L"-Gis"};
  Outcome* outcome = nullptr;
  HRESULT status =
      compiler.compile(&source, arguments, std::size(arguments), nullptr, outcome_interface, &outcome);
  if (FAILED(status)) return false;
  outcome->status(&status);
  if (Blob* errors = nullptr; FAILED(status) && SUCCEEDED(outcome->errors(&errors)))
    std::printf("%s: %.*s\n", path, static_cast<int>(errors->size()), errors->data());
  outcome->Release();
  return SUCCEEDED(status);
}

}  // namespace

int main(int count, char** paths) {
  const auto create = reinterpret_cast<HRESULT (*)(REFCLSID, REFIID, Compiler**)>(
      reinterpret_cast<void*>(GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance")));
  Compiler* compiler = nullptr;
  if (!create || FAILED(create(compiler_class, compiler_interface, &compiler))) return std::puts("no DXC"), 1;
  int failed = 0;
  for (int k = 1; k < count; ++k) {
    const bool has_compiled = compiles(*compiler, paths[k]);
    std::printf("  %s  %s\n", has_compiled ? "pass" : "FAIL", paths[k]);
    failed += !has_compiled;
  }
  return failed != 0;
}
