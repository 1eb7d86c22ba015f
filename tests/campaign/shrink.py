"""Makes a failing program small, by the steps that its marks say keep it defined."""

from dataclasses import dataclass, field, replace

from generator.marks import CLOSE, OPEN, STATEMENT, TAG_END, mark


@dataclass(eq=False)
class Piece:
    tag: str
    parts: list = field(default_factory=list)  # of text and pieces

    def __str__(self):
        text = "".join(map(str, self.parts))
        return mark(self.tag, text) if self.tag else text

    def children(self):
        return [part for part in self.parts if isinstance(part, Piece) and part.parts]

    def nearest(self, tag):
        return [
            found
            for child in self.children()
            for found in ([child] if child.tag == tag else child.nearest(tag))
        ]


def parse(marked):
    open_pieces = [Piece("")]
    for number, chunk in enumerate(marked.split(OPEN)):
        text = chunk
        if number:
            tag, text = chunk.split(TAG_END)
            open_pieces[-1].parts.append(Piece(tag))
            open_pieces.append(open_pieces[-1].parts[-1])
        for closed, part in enumerate(text.split(CLOSE)):
            if closed:
                open_pieces.pop()
            open_pieces[-1].parts.append(part)
    return open_pieces[0]


class Shrinker:
    def __init__(self, program, still_fails, most_tries):
        self.root, self.program = parse(program.marked), program
        self.still_fails, self.tries_left = still_fails, most_tries

    def attempt(self, changes):
        """Gives pieces new parts, and keeps that if the program still fails."""
        if self.tries_left <= 0:
            return False
        self.tries_left -= 1
        before = [(piece, piece.parts) for piece, _ in changes]
        for piece, parts in changes:
            piece.parts = parts
        marked = str(self.root)
        calls = tuple(call for call in self.program.calls if f" {call.kernel}(" in marked)
        candidate = replace(self.program, marked=marked, calls=calls)
        if calls and self.still_fails(candidate):
            self.program = candidate
            return True
        for piece, parts in before:
            piece.parts = parts
        return False

    def remove(self, statements):
        """Last first, because a declaration can go only after its uses."""
        if statements and not self.attempt([(each, []) for each in statements]) and len(statements) > 1:
            self.remove(statements[len(statements) // 2 :])
            self.remove(statements[: len(statements) // 2])

    def remove_calls(self):
        for position in reversed(range(len(self.program.calls))):
            candidate = replace(
                self.program, calls=self.program.calls[:position] + self.program.calls[position + 1 :]
            )
            if candidate.calls and self.still_fails(candidate):
                self.program = candidate

    def remove_statements(self, piece):
        self.remove(piece.nearest(STATEMENT))
        for statement in reversed(piece.nearest(STATEMENT)):
            self.remove_statements(statement)

    def simplify(self, piece):
        inner = piece.nearest(piece.tag)
        if piece.tag == STATEMENT:
            head = piece.parts[0] if inner and isinstance(piece.parts[0], str) else ""
            options = [inner] if inner and "->" not in head and "kernel" not in head else []
        else:
            constants = [[f"{piece.tag}({number})"] for number in (1, 0)]
            options = (
                []
                if piece.parts in constants or not piece.tag
                else constants + [each.parts for each in inner]
            )
        if any(self.attempt([(piece, parts)]) for parts in options):
            self.simplify(piece)
        else:
            for child in reversed(piece.children()):
                self.simplify(child)


def shrink(program, still_fails, most_tries=400):
    shrinker, size = Shrinker(program, still_fails, most_tries), None
    while size != len(shrinker.program.marked):
        size = len(shrinker.program.marked)
        shrinker.remove_statements(shrinker.root)
        shrinker.simplify(shrinker.root)
    shrinker.remove_calls()
    return shrinker.program


def kind_of(fault):
    """Without the numbers and positions that change as a program shrinks."""
    text = fault.partition(":")[0] if fault.startswith("wrong") else fault.rpartition("error: ")[2]
    return "".join(letter for letter in text if not letter.isdigit())[:60]
