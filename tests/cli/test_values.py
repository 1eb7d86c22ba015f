"""Literals in --call and --set, and the printing of results."""

from formats import read_npy
from harness import TARGETS, CommandTest

PARTICLE = "{.kind = 1, .position = [2, 3], .links = [4, 5, -6]}"

RESULTS = {
    "echo_bool(true)": "true",
    "echo_bool(0)": "false",
    "echo_i8(-128)": "-128",
    "echo_u8(0xff)": "255",
    "echo_int(+7)": "7",
    "echo_int(1e6)": "1000000",
    "echo_int(-2147483648)": "-2147483648",
    "echo_u32(4294967295u)": "4294967295",
    "echo_i64(-9223372036854775808)": "-9223372036854775808",
    "echo_u64(18446744073709551615ULL)": "18446744073709551615",
    "echo_f16(0.1)": "0.1",
    "echo_f16(1.001)": "1.001",
    "echo_float(0.1)": "0.1",
    "echo_float(.5f)": "0.5",
    "echo_float(3)": "3",
    "echo_float(-0.0)": "-0",
    "echo_float(0x1.8p1)": "3",
    "echo_float(1.00000012)": "1.0000001",
    "echo_float(3.4028235e38)": "3.4028235e+38",
    "echo_float(-inf)": "-inf",
    "echo_float(nan)": "nan",
    "echo_double(0.30000000000000004)": "0.30000000000000004",
    "echo_double(0.1f)": "0.10000000149011612",
    "echo_vec3(vec3(1, 2.5, -3))": "[1, 2.5, -3]",
    "echo_vec3({1, 2, 3})": "[1, 2, 3]",
    "echo_vec3((1,2,3))": "[1, 2, 3]",
    "echo_vec3([1, 2, 3,])": "[1, 2, 3]",
    "echo_vec3(tic::vec3(4))": "[4, 4, 4]",
    "echo_vec3({})": "[0, 0, 0]",
    "echo_ivec2(ivec2{-1, 2})": "[-1, 2]",
    "echo_mat2(mat2(1, 2, 3, 4))": "[[1, 2], [3, 4]]",
    "echo_mat2([[1, 2], vec2(3)])": "[[1, 2], [3, 3]]",
    "upper_right([[1, 2], [3, 4]])": "2",
    "echo_Particle(Particle{1, vec2(2, 3), {4, 5, -6}})": PARTICLE,
    f"echo_Particle({PARTICLE})": PARTICLE,
    "echo_Particle({.position = vec2(.5)})": "{.kind = 0, .position = [0.5, 0.5], .links = [0, 0, 0]}",
    "count_of([])": "0",
    "count_of([4, 5, 6])": "3",
    "shape_of(zeros(3, 5))": "[3, 5]",
    "shape_of([[[1, 2], [3, 4], [5, 6]]])": "[1, 3]",
    "pick([[vec2(1), vec2(2)], [vec2(3, 4), vec2(5)]], 1, 0)": "[3, 4]",
}

ERRORS = {
    "echo_bool(2)": "expected true or false",
    "echo_int(true)": "expected a number",
    "echo_int(1.5)": "1.5 is not a whole number",
    "echo_int(nan)": "not a whole number",
    "echo_int(inf)": "out of range",
    "echo_int(12abc)": "'12abc'",
    "echo_int(1 2)": "'1 2'",
    "echo_int(,)": "expected a value",
    "echo_int([1])": "expected a single int",
    "echo_int(2147483648)": "out of range for i32 (-2147483648 to 2147483647)",
    "echo_i8(-129)": "out of range",
    "echo_u8(256)": "out of range",
    "echo_u32(-1)": "out of range",
    "echo_i64(9223372036854775808)": "out of range",
    "echo_u64(18446744073709551616)": "out of range",
    "echo_f16(70000)": "out of range",
    "echo_float(1e39)": "out of range",
    "echo_double(1e999)": "out of range",
    "echo_double(1e99999)": "out of range",
    "echo_vec3(1)": "as a list",
    "echo_vec3([1])": "3 elements, but the list has 1",
    "echo_vec3(vec3(1, 2))": "3 elements, but the list has 2",
    "echo_vec3(vec2(0))": "but got 'vec2(...)'",
    "echo_vec3([1, 2, 3))": "expected ',' or ']'",
    "echo_ivec2(ivec2(1, 0.5))": "not a whole number",
    "echo_mat2(mat2(1))": "4 elements, but the list has 1",
    "echo_mat2([[1, 2]])": "2 rows",
    "echo_Particle({1, [2, 3]})": "3 members (kind, position, links)",
    "echo_Particle({.mass = 1})": "no member 'mass'",
    "echo_Particle({.kind = 1, [2, 3]})": "name all",
    "echo_Particle({300, [2, 3], {}})": "member 'kind': 300 is out of range",
    "count_of(3)": "expected an array of int",
    "count_of(data.csv)": "FILE.npy",
    "count_of('data.npy)": "not closed",
    "count_of(zeros(2, 2))": "1 extent",
    "count_of(zeros(-1))": "out of range",
    "count_of(" + "[" * 1000: "nested too deeply",
    "shape_of([1, 2])": "nested 2 deep",
    "shape_of([[[1, 2]], []])": "differ in length",
    "shape_of(zeros(1e10, 1e10))": "too large",
    "shape_of(zeros(1152921504606846976, 1))": "too large",
}


class Values(CommandTest):
    source = "values.tk"

    def test_arguments_come_back_as_results(self):
        steps = [word for call in RESULTS for word in ("--call", call)]
        for target in TARGETS:
            self.assertEqual(dict(zip(RESULTS, self.run_steps(*steps, target=target), strict=True)), RESULTS)

    def test_wrong_arguments_are_explained(self):
        for call, message in ERRORS.items():
            with self.subTest(call[:50]):
                self.run_steps("--call", call, status=1, error=message)

    def test_set_takes_one_element_or_all(self):
        cases = [
            ("gain", "-0.25", [-0.25]),
            ("mask", "true", [True] * 6),
            ("grey", "2", [2] * 6),
            ("grey", "[[1, 2, 3], [4, 5, 6]]", [1, 2, 3, 4, 5, 6]),
            ("points", "7", [7, 7, 7, 7]),
            ("points", "[1, 2]", [1, 2, 1, 2]),
            ("points", "[[1, 2], vec2(3, 4)]", [1, 2, 3, 4]),
            ("frames", "[[1, 2], [3, 4]]", [1, 2, 3, 4, 1, 2, 3, 4]),
            ("frames", "[mat2(1, 2, 3, 4), mat2()]", [1, 2, 3, 4, 0, 0, 0, 0]),
        ]
        for field, value, expected in cases:
            with self.subTest(value):
                self.run_steps("--set", f"{field}={value}", "--save", f"{field}=out.npy")
                self.assertEqual(read_npy(self.folder / "out.npy")[2], expected)

    def test_wrong_values_for_set_are_explained(self):
        cases = {
            "counts=0.5": "not a whole number",
            "counts=[1, 2]": "shape (2,), but the field has (3,)",
            "points=[1, 2, 3]": "2 elements, but the list has 3",
            "gain=data.txt": "expected a number",
        }
        for assignment, message in cases.items():
            with self.subTest(assignment):
                self.run_steps("--set", assignment, status=1, error=message)
