""".npy and PNG files, in and out."""

import itertools
import struct

from formats import npy, png, read_npy, read_png
from harness import TARGETS, CommandTest

SIX = [1, 2, 3, 4, 5, 6]


class Files(CommandTest):
    source = "values.tk"

    def convert(self, field, name, contents, output="out.npy", target="cpu"):
        self.write(name, contents)
        self.run_steps("--set", f"{field}={name}", "--save", f"{field}={output}", target=target)
        return (read_png if output.endswith(".png") else read_npy)(self.folder / output)

    def refuse(self, field, name, contents, message):
        self.write(name, contents)
        self.run_steps("--set", f"{field}={name}", status=1, error=(name, message))

    def test_every_form_of_npy_gives_the_same_values(self):
        forms = {
            "plain": npy("<f4", (2, 3), SIX),
            "format 2": npy("<f4", (2, 3), SIX, version=2),
            "format 3": npy("<f4", (2, 3), SIX, version=3),
            "big-endian": npy(">f4", (2, 3), SIX),
            "Fortran order": npy("<f4", (2, 3), [1, 4, 2, 5, 3, 6], fortran_order=True),
            "float64": npy("<f8", (2, 3), SIX),
            "float16": npy("<f2", (2, 3), SIX),
            "big-endian int64": npy(">i8", (2, 3), SIX),
            "uint8": npy("|u1", (2, 3), SIX),
        }
        for form, contents in forms.items():
            with self.subTest(form):
                self.assertEqual(self.convert("grey", "in.NPY", contents), ("<f4", (2, 3), SIX))

    def test_npy_indices_are_the_kernels_in_any_layout(self):
        self.write("in.npy", npy("<i4", (4, 4), list(range(16))))
        for target in TARGETS:
            steps = ("--set", "tiled=in.npy", "--call", "tiled_at(1, 2)", "--save", "tiled=out.npy")
            self.assertEqual(self.run_steps(*steps, target=target), ["6"])
            self.assertEqual(read_npy(self.folder / "out.npy"), ("<i4", (4, 4), list(range(16))))

    def test_vectors_and_matrices_are_trailing_axes(self):
        eight = list(range(8))
        for target in TARGETS:
            saved = self.convert("split", "in.npy", npy("<f8", (4, 2), eight), target=target)
            self.assertEqual(saved, ("<f4", (4, 2), eight))
        self.write("in.npy", npy("<f4", (2, 2, 2), eight, fortran_order=True))
        self.assertEqual(self.run_steps("--set", "frames=in.npy", "--call", "frame(1)"), ["[[1, 5], [3, 7]]"])

    def test_single_values_and_bools(self):
        self.assertEqual(self.convert("gain", "in.npy", npy("<f8", (), [0.5])), ("<f4", (), [0.5]))
        bits = [1, 0, 0, 1, 1, 0]
        self.assertEqual(self.convert("mask", "in.npy", npy("<i8", (2, 3), bits)), ("|b1", (2, 3), bits))
        self.convert("mask", "in.npy", npy("|b1", (2, 3), bytes([2, 0, 0, 255, 1, 0])))
        self.assertEqual((self.folder / "out.npy").read_bytes()[-6:], bytes(bits))

    def test_structs_are_structured_dtypes_matched_by_name(self):
        dtype = [("links", "<i8", (3,)), (("A title", "kind"), "<i4"), ("position", ">f8", (2,))]
        data = b"".join(struct.pack("<3qi", 4, 5, -6, kind) + struct.pack(">2d", 2, 3) for kind in (1, 9))
        saved_dtype, shape, saved = self.convert("particles", "in.npy", npy(dtype, (2,), data))
        self.assertEqual(
            saved_dtype,
            [("kind", "|u1"), ("", "|V3"), ("position", "<f4", (2,)), ("links", "<i2", (3,)), ("", "|V2")],
        )
        self.assertEqual(shape, (2,))
        self.assertEqual(list(struct.iter_unpack("<B3x2f3h2x", saved)), [(k, 2, 3, 4, 5, -6) for k in (1, 9)])
        self.assertEqual(
            self.run_steps("--set", "particles=out.npy", "--call", "particle(1)"),
            ["{.kind = 9, .position = [2, 3], .links = [4, 5, -6]}"],
        )

    def test_member_names_with_accents(self):
        for version in (1, 3):
            self.write("in.npy", npy([("durée", "<f4")], (), struct.pack("<f", 2), version=version))
            self.run_steps("--set", "accented=in.npy", "--save", "accented=out.npy")
            saved = (self.folder / "out.npy").read_bytes()
            self.assertTrue(saved.startswith(b"\x93NUMPY\x03") and saved.endswith(struct.pack("<f", 2)))
            self.assertIn("durée".encode(), saved)

    def test_an_array_argument_takes_its_shape_from_the_file(self):
        self.write("a (1), b.npy", npy("<f8", (1, 3, 2), SIX))
        steps = ("--call", 'shape_of("a (1), b.npy")', "--call", "pick('./a (1), b.npy', 0, 2)")
        self.assertEqual(self.run_steps(*steps), ["[1, 3]", "[5, 6]"])
        self.write("flat.npy", npy("<f4", (2, 3), SIX))
        self.run_steps("--call", "shape_of(./flat.npy)", status=1, error="(2, 3), but must have (*, *, 2)")

    def test_an_array_can_be_empty(self):
        self.write("in.npy", npy("<f8", (0, 3, 2), []))
        self.assertEqual(self.run_steps("--call", "shape_of(in.npy)", "--save", "values=out.npy"), ["[0, 3]"])
        self.assertEqual(read_npy(self.folder / "out.npy"), ("<f4", (0, 3, 2), []))

    def test_wrong_npy_files_are_explained(self):
        good = npy("<f4", (2, 3), SIX)
        cases = [
            ("grey", npy("<f4", (3, 2), SIX), "shape (3, 2), but must have (2, 3)"),
            ("points", npy("<f4", (2,), [1, 2]), "shape (2,), but must have (2, 2)"),
            ("counts", npy("<f8", (3,), [1, 2.5, 3]), "at [1]: 2.5 is not a whole number"),
            ("counts", npy("<i8", (3,), [1, 2, 2**31]), "at [2]: 2147483648 is out of range"),
            ("bytes", npy("<i4", (2, 3), [0, 0, 0, -1, 0, 0]), "at [1, 0]: -1 is out of range"),
            ("gain", npy("<f8", (), [1e300]), "out of range for f32"),
            ("gain", npy("<c8", (), bytes(8)), "dtype '<c8' is not supported"),
            ("gain", npy("|O", (), b"pickle"), "Python objects"),
            ("gain", npy([("x", "<f4")], (), bytes(4)), "structured dtype"),
            ("gain", npy([("x", [("y", [], (1000, 1000))], (1000, 1000))], (), b""), "too many members"),
            ("gain", npy([("x", "<f4", (1,) * 3000)], (), bytes(4)), "malformed dtype"),
            ("particles", npy("<f4", (2,), [1, 2]), "kind, position[0]"),
            ("grey", good[:-1], "cut short"),
            ("grey", good[:20], "cut short"),
            ("grey", good.replace(b"shape", b"shope"), "no 'shape'"),
            ("grey", good.replace(b"}", b" "), "malformed"),
            ("grey", npy("<f4", (2, 3), SIX, version=4), "format 4"),
            ("grey", b"", "not a .npy file"),
            ("grey", b"1,2,3\n4,5,6\n", "not a .npy file"),
            ("grey", b"PK\x03\x04", ".npz"),
        ]
        for field, contents, message in cases:
            with self.subTest(message):
                self.refuse(field, "bad.npy", contents, message)
        self.refuse("grey", "many.npz", b"PK\x03\x04", "numpy.save")

    def test_png_out_clamps_and_rounds_with_row_0_on_top(self):
        self.run_steps("--set", "grey=[[-1, 0.5, 2], [nan, 0.1, 0.999]]", "--save", "grey=out.png")
        self.assertEqual(read_png(self.folder / "out.png"), (1, [[0, 128, 255], [0, 26, 255]]))

    def test_png_in(self):
        rows = [[0, 51, 255], [102, 1, 2]]
        self.write("in.png", png(rows, 1))
        steps = ("--set", "grey=in.png", "--call", "grey_at(0, 1)", "--call", "grey_at(1, 0)")
        self.assertEqual(self.run_steps(*steps), ["0.2", "0.4"])
        self.assertEqual(self.convert("bytes", "in.png", png(rows, 1)), ("|u1", (2, 3), rows[0] + rows[1]))
        self.write("in.png", png([[0, 1, 0], [65535, 0, 0]], 1, depth=16))
        self.assertEqual(self.run_steps(*steps), ["1.5259022e-05", "1"])

    def test_png_round_trips(self):
        for field, channels in (("bytes", 1), ("grey", 1), ("grey_alpha", 2), ("rgb", 3), ("rgba", 4)):
            with self.subTest(field):
                rows = [[(37 * i + 101 * row) % 256 for i in range(3 * channels)] for row in range(2)]
                self.assertEqual(
                    self.convert(field, "in.png", png(rows, channels), "out.png"), (channels, rows)
                )
        rows = [[0, 255, 0], [255, 255, 0]]
        self.assertEqual(self.convert("mask", "in.png", png(rows, 1), "out.png"), (1, rows))

    def test_16_bit_png_round_trips(self):
        for field, channels in (("depths", 1), ("labels", 1), ("grey", 1), ("rgb", 3), ("deep_rgba", 4)):
            with self.subTest(field):
                rows = [[(21845 * i + 1001 * row) % 65536 for i in range(3 * channels)] for row in range(2)]
                self.write("in.png", png(rows, channels, depth=16))
                self.run_steps("--set", f"{field}=in.png", "--save", f"{field}=out.png")
                self.assertEqual(read_png(self.folder / "out.png", depth=16), (channels, rows))

    def test_integers_get_a_depth_that_holds_them_or_are_refused(self):
        for field, value, depth in (("depths", 7, 16), ("labels", 255, 8), ("labels", 256, 16)):
            self.run_steps("--set", f"{field}={value}", "--save", f"{field}=out.png")
            self.assertEqual(read_png(self.folder / "out.png", depth), (1, [[value] * 3] * 2))
        for value in (-1, 65536):
            steps = ("--set", f"labels=[[0, 0, 0], [0, 0, {value}]]", "--save", "labels=bad.png")
            self.run_steps(*steps, status=1, error=f"at [1, 2]: {value} is out of range")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out.png"])

    def test_png_channels_are_converted(self):
        self.assertEqual(
            self.convert("rgba", "in.png", png([[9] * 3] * 2, 1), "o.png")[1][0][:4], [9, 9, 9, 255]
        )
        self.assertEqual(
            self.convert("rgb", "in.png", png([[1, 2, 3, 4] * 3] * 2, 4), "o.png")[1][0], [1, 2, 3] * 3
        )

    def test_every_form_of_png_gives_the_same_picture(self):
        """The picture is white and black, and where the form has transparency its black is transparent."""
        white = [[1, 0, 1], [0, 0, 1]]
        forms = [(1, depth, palette) for depth in (1, 2, 4, 8) for palette in (False, True)]
        forms += [(1, 16, False), *itertools.product((2, 3, 4), (8, 16), [False])]
        for (channels, depth, palette), keyed, interlaced in itertools.product(forms, (0, 1), (0, 1)):
            has_alpha = channels % 2 == 0
            if keyed and has_alpha:
                continue
            with self.subTest(
                channels=channels, depth=depth, palette=palette, keyed=keyed, interlaced=interlaced
            ):
                full = 1 if palette else 2**depth - 1
                rows = [[bit * full for bit in row for _ in range(channels)] for row in white]
                colours = b"\0\0\0\xff\xff\xff" * palette
                key = bytes(1 if palette else 2 * channels) * keyed
                file = png(rows, channels, depth, colours, key, interlaced)
                pixels = [[bit] * 3 + [bit if keyed or has_alpha else 1] for row in white for bit in row]
                self.assertEqual(self.convert("rgba", "in.png", file)[2], sum(pixels, []))

    def test_png_as_an_array_argument(self):
        self.write("in.png", png([[0, 10, 20, 30, 40, 255]], 3))
        for target in TARGETS:
            self.run_steps("--call", "invert(in.png, zeros(1, 2))", "--save", "output=out.png", target=target)
            self.assertEqual(read_png(self.folder / "out.png"), (3, [[255, 245, 235, 225, 215, 0]]))

    def test_wrong_png_files_are_explained(self):
        good = png([[1, 2, 3], [4, 5, 6]], 1)
        self.refuse("grey", "bad.png", png([[1, 2]] * 3, 1), "shape (3, 2), but must have (2, 3)")
        self.refuse("grey", "bad.png", good[:45], "cut short")
        self.refuse("grey", "bad.png", good[:-12], "cut short")
        self.refuse("grey", "bad.png", good[:8] + good[-12:], "not a readable PNG")
        self.refuse("grey", "bad.png", good[:45] + b"?" + good[46:], "damaged: its IDAT chunk")
        self.refuse("grey", "bad.png", b"", "not a PNG file")
        self.refuse("grey", "bad.png", b"P5 3 2 255 abcdef", "not a PNG file")
        self.refuse("grey", "bad.png", b"\xff\xd8\xff\xe0", "JPEG")
        self.refuse("bytes", "bad.png", png([[300] * 3] * 2, 1, depth=16), "300 is out of range")
        self.refuse("counts", "good.png", good, "2 axes")
