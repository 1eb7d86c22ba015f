#include "compiler/frontend/clang/source_limits.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "compiler/frontend/clang/watchdog.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr uint64_t max_source_bytes = 32 << 20;
constexpr int max_tokens = 3'000'000, max_instantiations = 100'000, max_operators = 4096;
// Tokens tell the depth only roughly. The exact, lower limit is applied to the IR.
constexpr int max_statements = 2048;

// Bounds the depth of the syntax tree from the tokens alone, before the parser has built it.
class Depth {
 public:
  // Returns a complaint, if the token goes too deep.
  std::optional<std::string> take(const Token& token) {
    if (std::exchange(statement_ended, false) && token.isNot(tok::kw_else))
      statements -= std::exchange(levels.back().statements, 0);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      open(token);
    else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      close();
    else if (token.isOneOf(tok::kw_if, tok::kw_while, tok::kw_for, tok::kw_do, tok::kw_switch))
      begin_statement();
    else if (token.isNot(tok::comma) && token.isNot(tok::semi) && is_operator(token))
      add_operator();

    Level& level = levels.back();
    // Between braces, commas may part a list, until a semicolon shows otherwise.
    bool commas_count = token.is(tok::semi) || !level.is_braced;
    if (token.is(tok::comma)) {
      ++level.commas;
      operators -= std::exchange(level.operators, 0);
    }
    if (operators + (commas_count ? level.commas : 0) > max_operators)
      return "this expression has more than " + std::to_string(max_operators) +
             " operators in a row; split it into statements, or use a loop";
    if (statements > max_statements)
      return "branches and loops nest more than 512 deep here, counting each 'else if'; use a switch or a "
             "table";
    if (token.is(tok::semi)) {
      level.holds_statements = true;
      end_statement();
    }
    return std::nullopt;
  }

 private:
  // What has been seen directly inside one pair of brackets, in the current statement.
  struct Level {
    bool is_braced = true, holds_statements = false;
    int operators = 0, commas = 0, statements = 0;
  };

  static bool is_operator(const Token& token) {
    return tok::getPunctuatorSpelling(token.getKind()) != nullptr ||
           token.isOneOf(tok::kw_sizeof, tok::kw_throw);
  }

  void add_operator() {
    ++levels.back().operators;
    ++operators;
  }

  void begin_statement() {
    operators -= std::exchange(levels.back().operators, 0);
    ++levels.back().statements;
    ++statements;
  }

  void end_statement() {
    operators -= std::exchange(levels.back().operators, 0);
    levels.back().commas = 0;
    statement_ended = true;
  }

  void open(const Token& bracket) {
    if (bracket.isNot(tok::l_brace)) add_operator();
    levels.push_back({.is_braced = bracket.is(tok::l_brace)});
  }

  void close() {
    if (levels.size() == 1) return;
    Level closed = levels.back();
    levels.pop_back();
    operators -= closed.operators;
    statements -= closed.statements;
    // Braces that directly follow a statement's head, or a function's, end it even when empty.
    if (closed.is_braced && (closed.holds_statements || closed.operators + closed.commas == 0)) {
      levels.back().holds_statements |= closed.holds_statements;
      end_statement();
    }
  }

  std::vector<Level> levels{Level{}};
  int operators = 0, statements = 0;  // over all levels
  bool statement_ended = false;
};

class SourceLimits : public TemplateInstantiationCallback {
 public:
  explicit SourceLimits(Preprocessor& preprocessor)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()) {}

  // Sees the tokens of directives and macro arguments too, which the parser does not.
  void take(const Token& token) {
    count_token(token.getLocation());
    if (std::exchange(parsed_tokens, preprocessor.getTokenCount()) == preprocessor.getTokenCount()) return;
    if (token.isAtStartOfLine() || token.is(tok::semi)) reach(token.getLocation());
    if (std::optional<std::string> complaint = depth.take(token)) stop(token.getLocation(), *complaint);
  }

  void count_token(SourceLocation where) {
    if (++tokens > max_tokens)
      stop(where, "the source has more than " + std::to_string(max_tokens) +
                      " tokens, counting includes and macro expansions; split the file, or use loops");
    if (sources.getNextLocalOffset() > max_source_bytes)
      stop(where, "there is more than " + std::to_string(max_source_bytes >> 20) +
                      " MiB of source, counting includes and macro expansions; split the file");
  }

 private:
  void initialize(const Sema&) override {}
  void finalize(const Sema&) override {}
  void atTemplateEnd(const Sema&, const Sema::CodeSynthesisContext&) override {}

  void atTemplateBegin(const Sema&, const Sema::CodeSynthesisContext& context) override {
    if (context.Kind != Sema::CodeSynthesisContext::TemplateInstantiation) return;
    reach(context.PointOfInstantiation);
    if (++instantiations > max_instantiations)
      stop(context.PointOfInstantiation, "templates are instantiated more than " +
                                             std::to_string(max_instantiations) +
                                             " times; use a constexpr function or a loop");
  }

  void reach(SourceLocation where) const {
    SourceLocation written = sources.getExpansionLoc(where);
    if (sources.getFileEntryRefForID(sources.getFileID(written)) && !sources.isInSystemHeader(written))
      Watchdog::reach(sources.getPresumedLoc(where));
  }

  [[noreturn]] void stop(SourceLocation where, const std::string& text) const {
    reach(where);
    // An earlier error, which may be the cause, is still waiting for its notes.
    preprocessor.getDiagnostics().getClient()->EndSourceFile();
    Watchdog::stop(text);
  }

  Preprocessor& preprocessor;
  const SourceManager& sources;
  Depth depth;
  int tokens = 0, instantiations = 0;
  unsigned parsed_tokens = 0;
};

// A macro may expand to other macros for ever without giving a token.
struct ExpansionCounter : PPCallbacks {
  explicit ExpansionCounter(SourceLimits& limits) : limits(limits) {}
  void MacroExpands(const Token& name, const MacroDefinition&, SourceRange, const MacroArgs*) override {
    limits.count_token(name.getLocation());
  }
  SourceLimits& limits;
};

}  // namespace

void enforce_source_limits(Sema& sema, std::function<void()> after_token) {
  Preprocessor& preprocessor = sema.getPreprocessor();
  auto limits = std::make_unique<SourceLimits>(preprocessor);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(
      [&watcher = *limits, after_token = std::move(after_token)](const Token& token) {
        watcher.take(token);
        after_token();
      });
  preprocessor.addPPCallbacks(std::make_unique<ExpansionCounter>(*limits));
  sema.TemplateInstCallbacks.push_back(std::move(limits));
}

}  // namespace tic::compiler
