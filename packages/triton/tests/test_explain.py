import json
import linecache
import re

import numpy as np
import pytest
import triton

from wavesmith_triton import WavesmithError, explain, warmup

from kernels import product

pytestmark = pytest.mark.usefixtures("strict")


def spilling_product(function=product):
    half, single = np.ones(1, np.float16), np.ones(1, np.float32)
    return warmup(function, half, half, single, 64, 128, 16, waves_per_eu=8, num_stages=1)


def test_the_report_has_pythons_names_the_launchs_lds_and_the_codes_figures():
    kernel = spilling_product()
    report = explain(kernel)
    assert re.search(r"^ +total +\d+", report, re.MULTILINE)
    assert "waves_per_eu=" in report
    assert f"{kernel.metadata.shared:,} bytes of dynamic LDS" in report
    scratch = re.search(r"\.private_segment_fixed_size: (\d+)", kernel.asm["amdgcn"])[1]
    assert f"{scratch} bytes of scratch" in report


def test_a_function_stands_for_its_last_variant_and_there_are_other_formats():
    spilling_product()
    assert json.loads(explain(product, format="json", advice=False))["functions"][0]["name"] == "product"
    assert "tl.dot" in explain(product, format="html", advice=False)


def test_a_notebooks_cell_has_names_too_even_if_an_earlier_notebook_compiled_it(monkeypatch):
    cell = "".join(product.raw_src)
    for name in ["/no/such/ipykernel/1.py", "<ipython-input-1>", "/no/such/größe.py"]:
        with monkeypatch.context() as patch:
            patch.setitem(linecache.cache, name, (len(cell), None, product.raw_src, name))
            scope = {"__name__": "__main__", "triton": triton, "tl": triton.language}
            exec(compile(cell, name, "exec"), scope)
            report = explain(spilling_product(scope["product"]), advice=False)
        assert re.search(r"^ +total +\d+", report, re.MULTILINE)
        assert f"at {name.rpartition('/')[2]}:" in report


def test_what_cannot_be_explained():
    with pytest.raises(WavesmithError, match="'product' has not been compiled"):
        explain(triton.jit(product.fn))
    with pytest.raises(TypeError, match="not a function"):
        explain(product.fn)
