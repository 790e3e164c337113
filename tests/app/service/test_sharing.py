import os
from pathlib import Path

import numpy as np

from patentcat.service.sharing import share


def test_the_copy_is_closed_before_it_is_linked_as_windows_requires(tmp_path, monkeypatch):
    opened, path_open, link = [], Path.open, os.link

    def link_if_closed(source, target):
        assert opened and all(file.closed for file in opened)
        link(source, target)

    monkeypatch.setattr(Path, "open", lambda *given: opened.append(path_open(*given)) or opened[-1])
    monkeypatch.setattr(os, "link", link_if_closed)
    copies = [share(tmp_path, "energy@1", iter([("a", np.arange(3))])) for _ in range(2)]
    assert [copy["a"].tolist() for copy in copies] == [[0, 1, 2]] * 2
    assert len(list(tmp_path.iterdir())) == 1
