// The instructions are written as text, since LLVM has an intrinsic for each of their hundreds of forms.
#include "codegen/llvm/nvptx_images.h"

#include <llvm/IR/InlineAsm.h>

#include "codegen/codegen.h"
#include "ir/views.h"

namespace tic::codegen {
namespace {

using llvm::Value;
using Numbers = ir::TexelFormat::Numbers;
using Values = std::vector<Value*>;

// One instruction. Its results are numbered before its operands.
class Assembly {
 public:
  Assembly(llvm::Type* result_type, int result_count) : types(result_count, result_type) {
    for (llvm::Type* type : types) add_constraint("=", type);
  }

  std::string results() const { return braced(0, types.size()); }

  std::string operand(Value* value) {
    add_constraint("", value->getType());
    operands.push_back(value);
    return "$" + std::to_string(types.size() + operands.size() - 1);
  }

  std::string vector(const Values& values) {
    size_t first = types.size() + operands.size();
    for (Value* value : values) operand(value);
    return braced(first, values.size());
  }

  Values emit(llvm::IRBuilder<>& b, const std::string& text, bool is_ordered) {
    std::vector<llvm::Type*> parameters;
    for (Value* value : operands) parameters.push_back(value->getType());
    llvm::Type* result = types.size() > 1 ? llvm::StructType::get(b.getContext(), types)
                         : types.empty()  ? b.getVoidTy()
                                          : types[0];
    auto* code = llvm::InlineAsm::get(llvm::FunctionType::get(result, parameters, false), text + ";",
                                      constraints, is_ordered);
    llvm::CallInst* call = b.CreateCall(code, operands);
    if (!is_ordered) call->setDoesNotAccessMemory();
    Values values;
    for (unsigned k = 0; k < types.size(); ++k)
      values.push_back(types.size() > 1 ? b.CreateExtractValue(call, k) : call);
    return values;
  }

 private:
  static std::string braced(size_t first, size_t count) {
    std::string text;
    for (size_t k = first; k < first + count; ++k) text += (k == first ? "$" : ", $") + std::to_string(k);
    return "{" + text + "}";
  }

  void add_constraint(const char* prefix, llvm::Type* type) {
    const char* letter = type->isFloatTy()       ? "f"
                         : type->isIntegerTy(64) ? "l"
                         : type->isIntegerTy(32) ? "r"
                                                 : "h";
    constraints += std::string(constraints.empty() ? "" : ",") + prefix + letter;
  }

  std::vector<llvm::Type*> types;
  Values operands;
  std::string constraints;
};

class TexelEmitter {
 public:
  TexelEmitter(llvm::IRBuilder<>& builder, const ir::Instruction& access, llvm::ArrayRef<Value*> x)
      : b(builder),
        image(ir::Access(access).storage()),
        format(ir::texel_format(image.format())),
        object(x[0]),
        level(x[1]),
        coordinates(x.take_back(ir::TexelAccess(access).coordinates().size()).vec()),
        geometry(image.has_layers() ? "a2d" : std::to_string(image.rank()) + "d") {}

  // A texture with levels takes only coordinates from 0 to 1.
  Values fetch() {
    constexpr const char* extents[] = {"width", "height", "depth"};
    for (int64_t axis = 0; axis < image.rank(); ++axis) {
      Value*& centre = coordinates[axis];
      centre = b.CreateFAdd(b.CreateSIToFP(centre, b.getFloatTy()), real(0.5));
      if (!image.has_levels()) continue;
      Assembly query(b.getInt32Ty(), 1);
      std::string text = std::string("txq.") + extents[axis] + ".b32 $0, [" + query.operand(object) + "]";
      Value* extent = b.CreateLShr(query.emit(b, text, false)[0], level);
      extent = b.CreateBinaryIntrinsic(llvm::Intrinsic::umax, extent, b.getInt32(1));
      centre = b.CreateFDiv(centre, b.CreateUIToFP(extent, b.getFloatTy()));
    }
    level = b.CreateSIToFP(level, b.getFloatTy());
    return look_up();
  }

  Values sample() {
    if (image.has_layers()) coordinates.back() = b.CreateFPToUI(coordinates.back(), b.getInt32Ty());
    return look_up();
  }

  // Past the first cache, which may not have what this thread has stored.
  Values load() {
    Assembly code(register_type(), format.channels);
    std::string text =
        "suld.b." + geometry + ".cg" + surface_type() + code.results() + ", " + surface_place(code);
    Values color = code.emit(b, text, true);
    for (Value*& channel : color) channel = decode(channel);
    color.resize(4, llvm::Constant::getNullValue(color[0]->getType()));
    return color;
  }

  void store(llvm::ArrayRef<Value*> color) {
    Values channels;
    for (Value* channel : color.take_front(format.channels)) channels.push_back(encode(channel));
    Assembly code(nullptr, 0);
    std::string text = "sust.b." + geometry + surface_type() + surface_place(code);
    code.emit(b, text + ", " + code.vector(channels), true);
  }

 private:
  Value* real(double value) { return llvm::ConstantFP::get(b.getFloatTy(), value); }
  double highest_code() const { return (1 << format.channel_bits) - 1; }
  llvm::Type* register_type() { return b.getIntNTy(std::max(format.channel_bits, 16)); }

  // The layer comes first, and three coordinates are padded to four.
  std::string place(Assembly& code, Values values) const {
    if (image.has_layers()) std::ranges::rotate(values, values.end() - 1);
    if (values.size() == 3) values.push_back(values.back());
    std::string start = "[" + code.operand(object) + ", ";
    return start + code.vector(values) + "]";
  }

  Values look_up() {
    const char* type = !format.is_integer()                        ? "f32"
                       : format.numbers == Numbers::signed_integer ? "s32"
                                                                   : "u32";
    Assembly code(format.is_integer() ? b.getInt32Ty() : b.getFloatTy(), 4);
    std::string text = (image.has_levels() ? "tex.level." : "tex.") + geometry + ".v4." + type + ".f32 " +
                       code.results() + ", " + place(code, coordinates);
    if (image.has_levels()) text += ", " + code.operand(level);
    Values color = code.emit(b, text, false);
    if (format.is_bgra) std::swap(color[0], color[2]);
    return color;
  }

  std::string surface_type() const {
    return (format.channels > 1 ? ".v" + std::to_string(format.channels) : "") + ".b" +
           std::to_string(format.channel_bits) + ".zero ";
  }

  // A surface counts x in bytes.
  std::string surface_place(Assembly& code) {
    Values values = coordinates;
    values[0] = b.CreateMul(values[0], b.getInt32(format.channels * format.channel_bits / 8));
    return place(code, values);
  }

  Value* decode(Value* held) {
    Value* bits = b.CreateTrunc(held, b.getIntNTy(format.channel_bits));
    if (format.is_integer())
      return b.CreateIntCast(bits, b.getInt32Ty(), format.numbers == Numbers::signed_integer);
    if (format.numbers == Numbers::normalised)
      return b.CreateFMul(b.CreateUIToFP(bits, b.getFloatTy()), real(1 / highest_code()));
    return b.CreateFPExt(b.CreateBitCast(bits, format.channel_bits == 16 ? b.getHalfTy() : b.getFloatTy()),
                         b.getFloatTy());
  }

  Value* encode(Value* value) {
    if (format.numbers == Numbers::real)
      return b.CreateBitCast(format.channel_bits == 16 ? b.CreateFPTrunc(value, b.getHalfTy()) : value,
                             register_type());
    if (format.numbers == Numbers::normalised) {
      Value* scaled =
          b.CreateFMul(b.CreateMinNum(b.CreateMaxNum(value, real(0)), real(1)), real(highest_code()));
      value = b.CreateFPToUI(b.CreateUnaryIntrinsic(llvm::Intrinsic::roundeven, scaled), b.getInt32Ty());
    }
    return b.CreateTrunc(value, register_type());
  }

  llvm::IRBuilder<>& b;
  const ir::Instruction& image;
  const ir::TexelFormat& format;
  Value *object, *level;
  Values coordinates;
  std::string geometry;
};

}  // namespace

Values emit_texel_access(llvm::IRBuilder<>& b, const ir::Instruction& access, llvm::ArrayRef<Value*> x) {
  TexelEmitter emitter(b, access, x);
  if (access.op == ir::Op::sample_image) return emitter.sample();
  if (access.op == ir::Op::read_image)
    return is_storage(ir::Access(access).storage()) ? emitter.load() : emitter.fetch();
  emitter.store(x.drop_front(2));
  return {};
}

}  // namespace tic::codegen
