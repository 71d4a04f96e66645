"""The publisher's colours and logo, as the game's style sheet and icons."""

from io import BytesIO

from PIL import Image, ImageColor, ImageDraw, ImageOps

from pipeline import api

WHITE, BLACK, INK, DARK_PAPER = "#ffffff", "#000000", "#25303b", "#191c22"
TEXT, SHAPE = 4.5, 3  # The contrast that WCAG asks of each.
ICON_SIZES = 192, 512
LOGO, LOGO_BOX = "icons/logo.png", (720, 120)  # Enough for the header of a sharp screen.
# The shipped icon, on a square of 64: letter tiles on a path.
TILES, TILE, PATH = ((14, 14), (34, 14), (14, 34), (34, 34)), 16, ((22, 22), (22, 42), (42, 42))


def _mixed(colour: str, other: str, share: float) -> str:
    """The colour with this share of the other stirred in."""
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def _contrast(one: str, other: str) -> float:
    """As WCAG defines it."""

    def luminance(colour: str) -> float:
        shares = (value / 255 for value in ImageColor.getrgb(colour))
        linear = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
        return 0.05 + sum(w * s for w, s in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    low, high = sorted(map(luminance, (one, other)))
    return high / low


def _opposite(colour: str) -> str:
    """White or black, one of which can be read on any colour."""
    return max(WHITE, BLACK, key=lambda text: _contrast(text, colour))


def _apart(colour: str, toward: str, others: list[str], contrast: float = TEXT) -> str:
    """The colour, moved toward white or black just until it stands out from all the others."""
    shades = (_mixed(colour, toward, step / 50) for step in range(50))
    clear = (s for s in shades if all(_contrast(s, other) >= contrast for other in others))
    return next(clear, toward)


def _text_on(colour: str) -> str:
    return WHITE if _opposite(colour) == WHITE else _apart(INK, BLACK, [colour])


def style_sheet(branding: "api.Branding") -> bytes:
    colours = branding.settings.colours

    def on(paper: str) -> str:
        strongest = _opposite(paper)
        is_dark = strongest == WHITE
        ink = "#eef0f3" if is_dark else INK
        accent, line, blue = (
            _apart(colour, strongest, [paper], SHAPE)
            for colour in (colours.accent, colours.highlight, "#3f5aa9")
        )
        highlight = line if is_dark else colours.highlight  # By day its outline sets it off.
        tints = {
            "card": _mixed(paper, WHITE, 0.07) if is_dark else WHITE,
            "key": _mixed(paper, ink, 0.15 if is_dark else 0.08),
            "accent-wash": _mixed(paper, accent, 0.3 if is_dark else 0.16),
            "highlight-wash": _mixed(paper, highlight, 0.22),
            "red-wash": _mixed(paper, "#e04a3c", 0.2),
        }
        # Any text may lie on any surface, so no tint may stray too far from the paper's side.
        surfaces = {n: _apart(tint, _opposite(strongest), [strongest]) for n, tint in tints.items()}
        surfaces["paper"] = paper
        inks = {
            "ink": ink,
            "faint": _mixed(ink, paper, 0.3),
            "accent-ink": accent,
            "red": "#c23a2f",
        }
        fills = {"accent": accent, "highlight": highlight, "blue": blue}
        values = {
            **surfaces,
            **{name: _apart(its, strongest, [*surfaces.values()]) for name, its in inks.items()},
            **fills,
            **{f"on-{name}": _text_on(fill) for name, fill in fills.items()},
            "line": _mixed(paper, ink, 0.2 if is_dark else 0.16),
            "highlight-line": line,
        }
        return ":root {" + "".join(f" --{name}: {value};" for name, value in values.items()) + " }"

    by_night = f"@media (prefers-color-scheme: dark) {{ {on(DARK_PAPER)} }}"
    return f"{on(colours.paper)}\n{by_night}\n".encode()


def _drawn(branding: "api.Branding") -> Image.Image:
    colours, scale = branding.settings.colours, 16
    light = _text_on(colours.accent)
    picture = Image.new("RGB", (64 * scale, 64 * scale), colours.accent)
    pen = ImageDraw.Draw(picture)
    pen.line([(x * scale, y * scale) for x, y in PATH], light, 5 * scale)
    fills = light, _mixed(colours.accent, light, 0.2), light, colours.highlight
    for (x, y), fill in zip(TILES, fills, strict=True):
        pen.rounded_rectangle([n * scale for n in (x, y, x + TILE, y + TILE)], 4 * scale, fill)
    return picture.reduce(2)  # That smooths the edges, far quicker than a resize does.


def _png(picture: Image.Image) -> bytes:
    picture.save(content := BytesIO(), "PNG")
    return content.getvalue()


def _squared(picture: Image.Image, size: int, paper: str) -> Image.Image:
    square = Image.new("RGB", (size, size), paper)
    fitted = ImageOps.pad(picture.convert("RGBA"), (size, size), Image.Resampling.LANCZOS)
    square.paste(fitted, mask=fitted)
    return square


def icons(branding: "api.Branding") -> tuple[dict[str, bytes], str]:
    """The pictures by their paths, the page's icon first, and the path of the header's logo.

    A phone's home screen needs PNG, so with an SVG logo it gets the shipped icon instead.
    """
    path, content = branding.logo or (None, b"")
    is_vector = bool(path and path.suffix.lower() == ".svg" and b"<svg" in content)
    paper = branding.settings.colours.paper
    try:
        picture = Image.open(BytesIO(content)) if path and not is_vector else _drawn(branding)
        squares = {f"icons/icon-{size}.png": _squared(picture, size, paper) for size in ICON_SIZES}
        logo = ImageOps.contain(picture.convert("RGBA"), LOGO_BOX, Image.Resampling.LANCZOS)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        name = api.shown(path) if path else "The logo"
        raise api.InputError(f"{name} is not a picture. Save it as PNG, JPEG or SVG.") from error
    pixels = {name: _png(square) for name, square in squares.items()}
    if is_vector:
        return {"icons/icon.svg": content} | pixels, "icons/icon.svg"
    return pixels | {LOGO: _png(logo)}, LOGO
