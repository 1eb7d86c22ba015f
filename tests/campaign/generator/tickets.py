"""Loops that draw from shared counters and lists. Under --exact each must do what its serial twin does."""

from .marks import plain, removable

ROOM = 512
TWINS = """Field<int, 1> drawn{{4}}, drawn_in_turn{{4}};
Field<u32, 1> seats{{{room}}}, seats_in_turn{{{room}}}, moods{{{room}}}, moods_in_turn{{{room}}};
Field<u32, 1> queue, queue_in_turn;
auto queue_node = root.dynamic({capacity}).place(queue);
auto queue_in_turn_node = root.dynamic({capacity}).place(queue_in_turn);
"""


def draw(choose):
    counter = (
        f"drawn@[{choose.choice(('0', '0', '1', 'wrap(p, 2)', 'wrap(x, 4)' if choose.chance(0.2) else '2'))}]"
    )
    return choose.choice(
        (
            *(
                f"fold(y, {each});"
                for each in (f"{counter}++", f"int(--{counter})", f"atomic_add({counter}, int(x % 5) - 1)")
            ),
            f"{counter} += 2;",
            "fold(y, queue@.append(x));",
            "fold(y, queue@.append(y));",
        )
    )


def statement(choose, depth):
    test = choose.choice(
        (
            "x % 3 != 0",
            "x % 7 < 2",
            "moods@[at] % 2 == 0",
            "p % 4 != 0",
            "y % 2 == 0" if choose.chance(0.3) else "at > 9",
        )
    )
    if depth == 0 or choose.chance(0.3):
        return (
            draw(choose)
            if choose.chance(0.7)
            else choose.choice(
                ("x = scramble(x + 5);", "moods@[at] += x;", "kept[x % 19] += x; x += kept[3];")
            )
        )
    body, other = (
        " ".join(statement(choose, depth - 1) for _ in range(choose.randint(1, 2))) for _ in range(2)
    )
    return choose.choice(
        (
            f"if ({test}) {{ {body} }}",
            f"if ({test}) {{ {body} }} else {{ {other} }}",
            f"for (u32 t = 0; t < x % 4 && t < 3; ++t) {{ {body} if ({test}) break; }}",
        )
    )


def kernel(choose):
    rows, columns = choose.choice(((1, 300), (1, 37), (5, 70), (33, 3)))
    count = choose.choice((str(rows), f"{rows} - wrap(p, 2)", f"{rows} - wrap(moods[7], 2)"))
    lines = [plain(statement(choose, 2)) for _ in range(choose.randint(1, 3))]
    body = f"int at = i * {columns} + j; u32 x = scramble(at * 2654435761u + p), y = 0, kept[19] = {{}}; "
    body += f"{' '.join(lines)} seats@[at] = y;"
    loops = (
        f"int rows = {count};\nfor (auto [i, j] : ndrange(rows, {columns})) {{ {body.replace('@', '')} }}\n"
    )
    loops += f"for (int i = 0; i < rows; ++i) for (int j = 0; j < {columns}; ++j) "
    loops += f"{{ {body.replace('@', '_in_turn')} }}\n"
    checks = (
        "for (int k : seats) check(seats[k] == seats_in_turn[k] && moods[k] == moods_in_turn[k] && "
        "drawn[k % 4] == drawn_in_turn[k % 4]);\n"
        "check(queue.length() == queue_in_turn.length());\n"
        "for (int k : queue) check(queue[k] == queue_in_turn[k]);\n"
    )
    start = "for (int k : moods) moods[k] = moods_in_turn[k] = scramble(k * 77777u + p) >> 7;\n"
    fields = TWINS.format(room=ROOM, capacity=choose.choice((50, 3000)))
    return removable(
        f"{fields}[[tic::kernel]] u32 on_tickets(u32 p) {{\n{start}{loops}{checks}return drawn[0];\n}}"
    )
