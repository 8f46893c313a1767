"""Made-up miniatures of each MovieLens layout, byte for byte in the real formats."""

import io
import zipfile

FLAGS = "|0|0|0|0|0|1|0|0|0|0|0|0|0|0|1|0|0|0|0"
COLON_FILMS = '1::Café: The "Return" (1995)::Comedy|Romance\n7::Wait&#8230;, The (1956)::Drama\n'
COMMAS = {
    "ratings.csv": b"userId,movieId,rating,timestamp\r\n1,1,4.0,100\r\n2,7,2.0,200\r\n",
    "movies.csv": (
        'movieId,title,genres\r\n1,"Café: The ""Return"" (1995) ",Comedy|Romance\r\n'
        "7,NA,(no genres listed)\r\n"
    ).encode(),
    "README.txt": b"",
    "links.csv": b"movieId,imdbId,tmdbId\r\n1,0000042,5\r\n7,0000043,\r\n",
}
FILES = {
    "ml-100k": {
        "u.data": b"1\t1\t4\t100\n2\t7\t2\t200\n",
        "u.item": (
            f'1|Café: The "Return" (1995) (V)|01-Jan-1995||{FLAGS}\n7|unknown|||{FLAGS}\n'
        ).encode("latin-1"),
        "u.user": b"1|25|F|writer|00000\n2|56|M|other|T8H1N\n",
    },
    "ml-1m": {
        "ratings.dat": b"1::1::4::100\n2::7::2::200\n",
        "movies.dat": COLON_FILMS.encode("latin-1"),
        "users.dat": b"1::F::25::20::00000\n2::M::56::0::00000-1111\n",
    },
    "ml-10m": {
        "ratings.dat": b"1::1::4::100\n2::7::2.0::200\n",
        "movies.dat": COLON_FILMS.encode(),
    },
    **dict.fromkeys(["ml-latest-small", "ml-20m", "ml-25m", "ml-32m"], COMMAS),
}


def folder_name(name):
    return "ml-10M100K" if name == "ml-10m" else name


def write_folder(name, parent):
    folder = parent / folder_name(name)
    folder.mkdir(parents=True)
    for file, content in FILES[name].items():
        (folder / file).write_bytes(content)
    return folder


def zipped(name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in FILES[name].items():
            archive.writestr(f"{folder_name(name)}/{file}", content)
    return buffer.getvalue()
