import base64
import gzip
import json
import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import npcraft
from npcraft import InputError
from npcraft.nav import load_map
from npcraft.nav.maps.tiled_files import zstd

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
# Tile 1 is plain, 2 is solid, 3 costs 4, and 4 collides in two thirds of its top row.
TILES = """<tileset firstgid="1" tilewidth="30" tileheight="30">
 <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
 <tile id="2" type="mud"><properties><property name="cost" value="4"/></properties></tile>
 <tile id="3"><objectgroup><object x="0" y="0" width="20" height="10"/></objectgroup></tile>
</tileset>"""


def layer(name, numbers, width=3, extra=""):
    size = f'width="{width}" height="{len(numbers) // width}"'
    data = f'<data encoding="csv">{",".join(map(str, numbers))}</data>'
    return f'<layer name="{name}" {size} {extra}>{data}</layer>'


@pytest.fixture
def tmx(tmp_path):
    def write(body, size=(3, 2), attributes='orientation="orthogonal" tilewidth="30"'):
        head = f'<map {attributes} width="{size[0]}" height="{size[1]}" tileheight="30">'
        (tmp_path / "level.tmx").write_text(f"{head}{TILES}{body}</map>")
        return tmp_path / "level.tmx"

    return write


@pytest.mark.parametrize("packing", ["csv", "xml", "", "zlib", "gzip", "zstd"])
def test_every_encoding_gives_the_same_map(tmx, packing):
    numbers = [1, 2 | ACROSS, 3 | DOWN | DIAGONAL, 0, 1, 2]
    if packing == "csv":
        body = layer("ground", numbers)
    else:
        pack = {"zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}.get(
            packing, bytes
        )
        text = base64.b64encode(pack(struct.pack("<6I", *numbers))).decode()
        data = f'<data encoding="base64" compression="{packing}">\n {text}\n</data>'
        if packing == "xml":
            data = (
                "<data>"
                + "".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in numbers)
                + "</data>"
            )
        body = f'<layer name="ground" width="3" height="2">{data}</layer>'
    path = tmx(body)
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_map(path).costs.tolist() == [[1, np.inf, 4], [1, 1, np.inf]]


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        (0, "##. ... ..."),
        (ACROSS, ".## ... ..."),
        (DOWN, "... ... ##."),
        (ACROSS | DOWN, "... ... .##"),
        (DIAGONAL, "#.. #.. ..."),
        (DIAGONAL | ACROSS, "..# ..# ..."),  # a quarter turn clockwise
        (DIAGONAL | DOWN, "... #.. #.."),
        (DIAGONAL | ACROSS | DOWN, "... ..# ..#"),
    ],
)
def test_flipped_and_turned_tiles_keep_their_shapes(tmx, flags, rows):
    assert load_map(tmx(layer("a", [4 | flags], 1), (1, 1)), detail=3).rows() == rows.split()


@pytest.mark.parametrize(
    ("thing", "rows"),
    [
        ('x="30" y="0" width="60" height="30"', ".## ... ..."),
        ('x="28" y="1" width="33" height="31"', ".#. ... ..."),  # drawn by eye
        ('x="0" y="30" width="90" height="1"', "... ### ..."),
        ('x="30" y="0" width="60" height="30" rotation="90"', "#.. #.. ..."),
        ('x="30" y="60" gid="1" width="60" height="30"', "... .## ..."),
        ('x="30" y="30" gid="1" width="60" height="30" rotation="90"', "... .#. .#."),
        ('x="0" y="0"><polygon points="0,0 90,0 0,90"/></object', "### ##. #.."),
        ('x="15" y="15"><polyline points="0,0 60,0 60,60"/></object', "### ..# ..#"),
        ('x="30" y="30" width="30" height="60"><ellipse/></object', "... .#. .#."),
    ],
)
def test_objects_cover_their_cells(tmx, thing, rows):
    thing += "" if "</" in thing else "/"
    body = f'<objectgroup name="Collisions"><object {thing}></objectgroup>'
    assert load_map(tmx(body, (3, 3))).rows() == rows.split()


def test_a_tile_object_is_scaled_and_flipped_with_its_shapes(tmx):
    thing = f'<object x="0" y="90" gid="{4 | ACROSS}" width="90" height="90"/>'
    body = f'<objectgroup name="a">{thing}</objectgroup>'
    assert load_map(tmx(body, (3, 3))).rows() == [".##", "...", "..."]


def test_isometric_objects_lie_along_the_maps_own_axes(tmx):
    isometric = 'orientation="isometric" tilewidth="60"'
    body = '<objectgroup name="walls"><object x="30" y="0" width="60" height="30"/></objectgroup>'
    assert load_map(tmx(body, (3, 2), isometric)).rows() == [".##", "..."]
    # One tile down and to the right on the screen is one cell along x.
    moved = layer("walls", [1, 0, 0, 0, 0, 0], extra='offsetx="30" offsety="15"')
    assert load_map(tmx(moved, (3, 2), isometric)).rows() == [".#.", "..."]


def test_an_infinite_map_reaches_as_far_as_its_tiles(tmx):
    chunks = '<chunk x="-2" y="0" width="2" height="1">0,2</chunk>'
    chunks += '<chunk x="2" y="1" width="2" height="1">3,0</chunk>'
    path = tmx(
        f'<layer name="a"><data encoding="csv">{chunks}</data></layer>',
        (9, 9),
        'orientation="orthogonal" tilewidth="30" infinite="1"',
    )
    grid = load_map(path)
    assert (grid.origin, grid.rows(), grid.costs[1, 3]) == ((-1, 0), ["#...", "...."], 4)
    assert load_map(path, floor="a").rows() == ["####", "###."]


def test_walls_that_are_not_evident_must_be_named(tmx):
    path = tmx(layer("Ground", [1, 1, 3, 1, 1, 1]) + layer("Trees", [1, 0, 0, 0, 0, 0]))
    with pytest.raises(InputError, match=r"nothing is marked.*'Ground', 'Trees'.*class 'mud'"):
        load_map(path)
    with pytest.raises(InputError, match="did you mean 'Trees'"):
        load_map(path, walls="tree")
    assert load_map(path, walls=["trees", "mud"]).rows() == ["#.#", "..."]
    assert load_map(path, walls=3).rows() == load_map(path, walls="cost=4").rows() == ["..#", "..."]
    assert load_map(path, walls="none", costs={"Trees": 2}).costs[0].tolist() == [2, 1, 4]
    path = tmx(layer("Walls", [1, 0, 0, 0, 0, 0]) + layer("Ground", [1, 2, 1, 1, 1, 1]))
    with pytest.raises(InputError, match="any of 'layer:Walls', 'property:solid'"):
        load_map(path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (layer("walls", [1, 1, 1, 1]), "does not hold"),
        (layer("walls", ["x"] * 6), "damaged"),
        (
            '<objectgroup name="walls"><object x="1e308" width="9" height="9"/></objectgroup>',
            "out of range",
        ),
        ("<layer", "not valid XML"),
        (
            '<tileset firstgid="9" source="lost.tsx"/>' + layer("walls", [9] * 6),
            "lost.tsx: no such file",
        ),
        ("<group>" * 99 + "</group>" * 99, "nested"),
        (
            '<layer width="99999" height="99999"><data encoding="csv">1</data></layer>',
            "cells a side",
        ),
        (
            '<objectgroup name="walls"><object width="1e9" height="1e9"/></objectgroup>',
            "cells a side",
        ),
    ],
)
def test_a_faulty_map_names_its_fault(tmx, body, message):
    with pytest.raises(InputError, match=message):
        load_map(tmx(body))


def test_every_public_map_is_read_and_fought_on(data, tmp_path):
    files = [
        f for f in sorted(data("tiled").rglob("*")) if f.suffix == ".tmx" or f.name == "map.json"
    ]
    assert len(files) == 24
    for file in files:
        if "hexagonal" in file.name:
            with pytest.raises(InputError, match="hexagonal maps are not supported"):
                load_map(file)
            continue
        layers = npcraft.nav.maps.tiled.TiledMap(file, 1).layers
        grids = [load_map(file, walls=f"layer:{name}", detail=2) for name in layers]
        assert any(np.isinf(grid.costs).any() for grid in grids)
        if file.suffix == ".json":
            twins = [load_map(file.with_suffix(".tmx"), walls=name, detail=2) for name in layers]
            assert [grid.rows() for grid in grids] == [twin.rows() for twin in twins], file
        text = json.dumps({"map": {"file": str(file), "walls": "none"}, "teams": [{}, {}]})
        assert npcraft.battle(
            "veteran", "kiter", scenario=npcraft.Scenario(text), battles=2
        ).agent_steps


def test_a_scenario_spawns_at_named_objects_and_keeps_its_map(tmx):
    spawns = (
        '<objectgroup name="s"><object name="Gate" x="75" y="45"><point/></object></objectgroup>'
    )
    path = tmx(layer("Rocks", [0, 1, 0, 0, 0, 0]) + spawns)
    text = "map: {file: level.tmx, walls: rocks}\nteams: [{spawn: Gate}, {spawn: [0, 0]}]"
    stored = pickle.dumps(npcraft.Scenario(text, file=str(path.with_name("s.yaml"))))
    path.unlink()
    scenario = pickle.loads(stored)
    assert (scenario.grid.rows(), scenario.warnings) == ([".#.", "..."], ())
    assert npcraft.Battle(scenario, "kiter", "kiter").characters[0].position == pytest.approx(
        (2.5, 1.5), abs=0.1
    )


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "I;16"])
def test_dark_pixels_are_walls(tmp_path, mode):
    shades = np.array([[0, 255, 255], [255, 255, 0]], np.uint8)
    image = (
        Image.fromarray(shades.astype(np.uint16) * 200 + 2000)
        if mode == "I;16"
        else Image.fromarray(shades).convert(mode)
    )
    image.save(tmp_path / "level.png")
    assert load_map(tmp_path / "level.png").rows() == ["#..", "..#"]


def test_colours_must_be_named(tmp_path):
    path, pixels = tmp_path / "level.PNG", [[(255, 0, 0), (255, 255, 255), (90, 40, 0), (0, 0, 0)]]
    Image.fromarray(np.array(pixels, np.uint8)).save(path)
    with pytest.raises(InputError, match=r"not plain black on white.*#ff0000 \(25%\)"):
        load_map(path)
    assert load_map(path, walls="red", costs={"#5a2800": 3}).costs.tolist() == [[np.inf, 1, 3, 1]]
    assert load_map(path, costs={"red": 2, "#5a2800": 3}).costs.tolist() == [[2, 1, 3, np.inf]]
    path.write_text("not a picture")
    with pytest.raises(InputError, match="cannot be read as an image"):
        load_map(path)
