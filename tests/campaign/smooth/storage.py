"""A program's fields and arrays. Whatever its layout, each is a table of rows with one column or several."""

from dataclasses import dataclass

ROWS, COLUMNS, STEPS = 12, 3, 6


@dataclass(frozen=True)
class Store:
    name: str
    declaration: str
    access: str  # a format of name, row and column
    has_columns: bool = True
    has_rows: bool = True
    loop: str = ""  # the head of a parallel loop over it, if that gives `i` and perhaps `j`
    node: str = ""  # the leaf of its sparse tree; the top is NODE_top
    is_list: bool = False
    is_array: bool = False
    is_integer: bool = False

    def at(self, row, column, name=None):
        return self.access.format(name=name or self.name, row=row, column=column)

    def read(self, row, column):
        return f"item_or_zero({self.name}, {row}, {column})" if self.is_list else self.at(row, column)

    def cell(self, row, column):
        """In the coordinates of its leaf node."""
        return f"{row}, {column}" if "{row}, {column}" in self.access else row


LINE, GRID, VECTOR = "{name}[{row}]", "{name}[{row}, {column}]", "{name}[{row}][{column}]"
MARKS = Store("marks", "Field<int, 1> marks{rows};", LINE, has_columns=False, is_integer=True)


def dense(name, chance):
    by_row, by_cell = f"int i : {name}", f"auto [i, j] : {name}"
    return chance.choice(
        [
            Store(name, f"Field<Real, 1> {name}{{rows}};", LINE, has_columns=False, loop=by_row),
            Store(name, f"Field<Real, 1> {name}{{rows}};", LINE, has_columns=False, loop=by_row),
            Store(name, f"Field<Real, 2> {name}{{rows, columns}};", GRID, loop=by_cell),
            Store(name, f"Field<Real3, 1> {name}{{rows}};", VECTOR, loop=by_row),
            Store(name, f"Field<Body, 1> {name}{{rows}};", "{name}[{row}].mass[{column}]", loop=by_row),
            Store(name, f"Field<Real> {name};", "{name}[]", has_columns=False, has_rows=False),
            Store(
                name,
                f"Field<Real3, 1> {name};\nauto {name}_node = root.dense(3).dense(4).place_split({name});",
                VECTOR,
                loop=by_row,
            ),
            Store(
                name,
                f"Field<Real, 2> {name};\n"
                f"auto {name}_node = root.dense(2, 3).dense(6, 1).place_at(ivec2(-5, 2), {name});",
                "{name}[{row} - 5, {column} + 2]",
            ),
        ]
    )


def sparse(names, chance):
    """Fields in one tree."""
    top, leaf = chance.choice([("pointer", "bitmasked"), ("pointer", "dense"), ("dense", "bitmasked")])
    kind, access, extra = chance.choice(
        [("Real, 1", LINE, ""), ("Real3, 1", VECTOR, ""), ("Real, 2", GRID, 1)]
    )
    node, listed = f"{names[0]}_node", ", ".join(names)
    declaration = (
        f"Field<{kind}> {listed};\nauto {node}_top = root.{top}({'3, 1' if extra else 3});\n"
        f"auto {node} = {node}_top.{leaf}({'4, 3' if extra else 4}).place({listed});"
    )
    index = "auto [i, j]" if extra else "int i"
    return [
        Store(
            name,
            declaration * (name == names[0]),
            access,
            access != LINE,
            loop=f"{index} : {name}",
            node=node,
        )
        for name in names
    ]


def lists(name):
    declaration = (
        f"Field<Real, 2> {name};\nauto {name}_node = root.dense(rows).dynamic(columns).place({name});"
    )
    return Store(name, declaration, GRID, loop=f"auto [i, j] : {name}", is_list=True)


def array(name, chance):
    if chance.random() < 0.5:
        return Store(name, "Array<Real>", LINE, has_columns=False, loop=f"int i : {name}", is_array=True)
    return Store(name, "Array<Real, 2>", GRID, loop=f"auto [i, j] : {name}", is_array=True)


def ballast(name):
    """So large that a small budget leaves a loop few checkpoints."""
    return Store(name, f"Field<Real, 2> {name}{{rows, 600}};", GRID)


def choose_stores(chance, has_ballast):
    stores = [dense(name, chance) for name in ("a", "b", "c")[: chance.randint(2, 3)]]
    if chance.random() < 0.4:
        stores += sparse(("p", "q")[: chance.randint(1, 2)], chance)
    if chance.random() < 0.15:
        stores.append(lists("items"))
    if chance.random() < 0.3:
        stores.append(array("given", chance))
    if has_ballast:
        stores.append(ballast("wide"))
    return stores
