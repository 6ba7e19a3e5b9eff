"""Public corpora that can be fetched by name, each pinned to a commit and to checksums."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RemoteFile:
    """A file's path in its repository, and its checksum."""

    path: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    """The same sentences in several languages: one file for each split and language."""

    title: str
    credit: str
    licence: str
    default_src: str
    default_trg: str
    repository: str
    commit: str
    files: Mapping[tuple[str, str], RemoteFile] = field(repr=False, hash=False)

    @property
    def splits(self) -> tuple[str, ...]:
        """The first is the default."""
        return tuple(dict.fromkeys(split for split, _ in self.files))

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(language for _, language in self.files))


_MULTI30K = Dataset(
    title="Multi30k",
    credit="Elliott, Frank, Sima'an, Specia (Multi30k); English from Flickr30k",
    licence="unstated",
    default_src="en",
    default_trg="de",
    repository="multi30k/dataset",
    commit="a3d2e0d26b56f3846f66a952536ffed4e401d05a",
    files={
        ("train", "en"): RemoteFile(
            "data/task1/raw/train.en.gz",
            "d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f",
        ),
        ("train", "de"): RemoteFile(
            "data/task1/raw/train.de.gz",
            "726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6",
        ),
        ("train", "fr"): RemoteFile(
            "data/task1/raw/train.fr.gz",
            "622e75069e9f4c577425c4f277116ce66e63a2401c0a2312d90073cb12379a3c",
        ),
        ("val", "en"): RemoteFile(
            "data/task1/raw/val.en.gz",
            "14f7d25ddd868909a9213e361768460edcacdd6ab9d1e77b92560dc10c10dc28",
        ),
        ("val", "de"): RemoteFile(
            "data/task1/raw/val.de.gz",
            "f0cba2f995189cf5770f29a8a9a537a3ad3f51657ad873405082ff6863a5e75a",
        ),
        ("val", "fr"): RemoteFile(
            "data/task1/raw/val.fr.gz",
            "ca3106f1a72390591d25f6c45cb4cd39dec4cd3f123e099748a3ce5256c160e9",
        ),
        ("test", "en"): RemoteFile(
            "data/task1/raw/test_2016_flickr.en.gz",
            "611d361c6334bc7246101d48097c13cf5c4413c5befc793cc629934359d532d9",
        ),
        ("test", "de"): RemoteFile(
            "data/task1/raw/test_2016_flickr.de.gz",
            "9204244e408ccb38d2a55cfcd344df15005fc42a07a6e55ca6c52b6ababb8cc8",
        ),
        ("test", "fr"): RemoteFile(
            "data/task1/raw/test_2016_flickr.fr.gz",
            "6d326e188d259fb1d04ac19eae3af956559b3a0b93d7635e56c90987c40c8b90",
        ),
    },
)

_NTREX = Dataset(
    title="NTREX",
    credit="Federmann, Kocmi, Xin (Microsoft), NTREX-128",
    licence="CC BY-SA 4.0",
    default_src="en",
    default_trg="fr",
    repository="MicrosoftTranslator/NTREX",
    commit="8561f6a622db9edad1217683e5c83daefd8bb2bf",
    files={
        ("test", "en"): RemoteFile(
            "NTREX-128/newstest2019-src.eng.txt",
            "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc",
        ),
        ("test", "zh"): RemoteFile(
            "NTREX-128/newstest2019-ref.zho-CN.txt",
            "8bcd6f0868d33f26c8da12f55a82f66088a7b60a5f7b0b1a99dcec51daa8054a",
        ),
        ("test", "ja"): RemoteFile(
            "NTREX-128/newstest2019-ref.jpn.txt",
            "4debd275d04414b71c95bad5f68e7275174e32a4ed33ece1b9a43a227aea2fca",
        ),
        ("test", "ar"): RemoteFile(
            "NTREX-128/newstest2019-ref.arb.txt",
            "d271c8645933421f760eba8ed8cc1ceaaa052f917d9c2839b8abb27e0ded71e6",
        ),
        ("test", "hi"): RemoteFile(
            "NTREX-128/newstest2019-ref.hin.txt",
            "10d612b3960dc1f90d297aff7e3c6d39e6eb7221b912cef0c053d9f510e41bbc",
        ),
        ("test", "th"): RemoteFile(
            "NTREX-128/newstest2019-ref.tha.txt",
            "45a57c4f9fdbae282eb2c94821535ae3c88b09186a23c5506eb0907ba429d6a5",
        ),
        ("test", "ru"): RemoteFile(
            "NTREX-128/newstest2019-ref.rus.txt",
            "a7e3601298b0368659a5c006c52809cf6792e02eb94bde9b9693333278d85732",
        ),
        ("test", "fi"): RemoteFile(
            "NTREX-128/newstest2019-ref.fin.txt",
            "81582e84f53af18841fa9e36c22e9b47178aab5014ee063aa755594674e05195",
        ),
        ("test", "am"): RemoteFile(
            "NTREX-128/newstest2019-ref.amh.txt",
            "9383b4681e1fc24c285af145f0d70a76997763df9aa366623c458ea2bcc19823",
        ),
        ("test", "de"): RemoteFile(
            "NTREX-128/newstest2019-ref.deu.txt",
            "259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2",
        ),
        ("test", "fr"): RemoteFile(
            "NTREX-128/newstest2019-ref.fra.txt",
            "1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136",
        ),
    },
)

DATASETS: dict[str, Dataset] = {"multi30k": _MULTI30K, "ntrex": _NTREX}
