"""Each instruction against values worked out from the PTX manual, in instructions.def."""

import re

from harness import ROOT, seam
from ptx.emulating import HERE, PROGRAMS, compile_cuda

TABLE = (HERE / "instructions.def").read_text(encoding="utf-8")


def test_every_form_gives_the_manuals_values(tmp_path):
    probe = compile_cuda(HERE / "instruction_probe.cu", tmp_path / "probe")
    values, forms = TABLE.count("->") - 1, len(re.findall("^FORM", TABLE, re.M))
    printed = seam("emulate", probe, "check").stdout
    assert printed == f"0 of {values} values are wrong, in {forms} forms\n"


def test_every_opcode_has_a_test():
    sources = (ROOT / "emulator" / "ptx" / "instructions").glob("*.c")
    tables = [file.read_text(encoding="utf-8").partition("_opcodes[] = {")[2] for file in sources]
    opcodes = set(re.findall(r'\{"(\w+)",', "".join(tables)))
    inline = TABLE + "".join(file.read_text(encoding="utf-8") for file in PROGRAMS.glob("*.cu"))
    tested = set(re.findall(r'(?:"|[;:q] )(\w+)[. ]', inline))
    from_the_compiler = {"call", "ret", "membar", "wmma"}
    in_test_parser = {"trap", "brkpt", "exit"}
    assert len(opcodes) > 80
    assert opcodes - tested - from_the_compiler - in_test_parser == set()
