from pathlib import Path

import pytest
import torch

from product import Product


@pytest.fixture
def product(tmp_path: Path) -> Product:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    return Product(tmp_path)
