#include "compiler/frontend/call_chain.h"

#include <llvm/Support/Path.h>

namespace tic::compiler {
using namespace clang;
namespace {

constexpr size_t max_named = 6;

// Without template arguments, which would fill a screen.
std::string short_name(const NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  for (const DeclContext* context = declaration.getDeclContext(); context != nullptr;
       context = context->getParent()) {
    const auto* outer = dyn_cast<NamedDecl>(context);
    if (outer != nullptr && outer->getIdentifier() != nullptr && !context->isInlineNamespace())
      name.insert(0, outer->getNameAsString() + "::");
  }
  return name;
}

}  // namespace

std::optional<Entrance> entrance_of(const CallChain* chain, const SourceManager& sources) {
  auto is_in_main_file = [&](SourceLocation where) {
    return where.isValid() && sources.isInMainFile(sources.getFileLoc(where));
  };
  if (chain == nullptr || is_in_main_file(chain->callee.getLocation())) return std::nullopt;
  std::vector<std::string> names;
  const CallChain* link = chain;
  for (; link != nullptr; link = link->outer) {
    names.insert(names.begin(), short_name(link->callee));
    if (is_in_main_file(link->call)) break;
  }
  if (link == nullptr ||
      llvm::all_of(names, [](const std::string& name) { return name.starts_with("tic::"); }))
    return std::nullopt;
  Entrance entrance{link->call, names[0], "'" + names[0] + "'"};
  for (size_t k = 1; k < names.size(); ++k) {
    bool is_shown = k + 1 < max_named || k + 1 == names.size();
    if (is_shown)
      entrance.path += (k + 1 == names.size() && k >= max_named ? ", and in the end '" : ", which calls '") +
                       names[k] + "'";
  }
  PresumedLoc last = sources.getPresumedLoc(sources.getFileLoc(chain->callee.getLocation()));
  if (last.isValid())
    entrance.path += " (" + llvm::sys::path::filename(last.getFilename()).str() + ":" +
                     std::to_string(last.getLine()) + ")";
  return entrance;
}

}  // namespace tic::compiler
