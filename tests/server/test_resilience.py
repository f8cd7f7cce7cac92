"""One answer to every request, whatever the text, the parameters or the server's own faults."""

import logging

import pytest
from hypothesis import given, settings

from spirv_ls.analysis.module import Module
from spirv_ls.checking import checker
from spirv_ls.checking.context import Rule
from spirv_ls.ide import navigation
from spirv_ls.rules import RULES
from spirv_ls.server import main, progress
from spirv_ls.server.protocol import NOTIFICATIONS
from tests.server import fuzz
from tests.server.editor import VALID
from tests.server.wire import CAPABLE, Wire, at, every_request, file_requests
from tests.support import binary_of

URI = "untitled:a"
LONG = VALID.replace("OpReturn", "".join(f"%s{n} = OpIAdd %u32 %one %one\n" for n in range(4000)) + "OpReturn")
ONE = at(6, 1)
REQUESTS = every_request(URI, ONE) | file_requests(URI, "untitled:b", "untitled:c", "")

TYPED = """\
; Version: 1.3
OpCapability Shader
%std = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "m"
OpExecutionMode %main LocalSize 1 1 1
OpName %s "é;%" ; ü
OpMemberDecorate %s 0 Offset 0
%v = OpTypeVoid
%b = OpTypeBool
%f = OpTypeFloat 32
%s = OpTypeStruct %f
%t = OpTypeFunction %v
%1 = OpConstant %f -0x1.8p+1
%main = OpFunction %v Inline|Pure %t
%top = OpLabel
%x = OpExtInst %f %std Sin %1
%c = OpFOrdEqual %b %x %1
OpSelectionMerge %end None
OpBranchConditional %c %if %end
%if = OpLabel
OpBranch %end
%end = OpLabel
%y = OpPhi %f %x %top %1 %if
OpReturn
OpFunctionEnd
"""


def error_of(answer):
    return answer.get("error", {}).get("code")


def test_these_tests_know_every_request():
    assert main.ROUTES.keys() - NOTIFICATIONS == {*REQUESTS, "initialize", "shutdown"}


def test_typing_a_module_key_by_key_with_every_request_at_every_step(wire, tmp_path):
    source, binary = tmp_path / "a.spvasm", tmp_path / "b.spv"
    uri, cursor, answered = source.as_uri(), at(0, 0), set()
    wire.open(uri, "")
    assert wire.diagnostics(uri) == []
    for typed, key in enumerate(TYPED, 1):
        wire.received.clear()
        wire.edit(uri, cursor, cursor, key)
        cursor = at(cursor["line"] + 1, 0) if key == "\n" else at(cursor["line"], cursor["character"] + 1)
        binary.write_bytes(binary_of("OpCapability Shader"))
        revision = wire.answers(wire.start("spirv-ls/openBinary", {"uri": binary.as_uri()}))[0]["result"]["revision"]
        requests = every_request(uri, cursor, name="%major")
        requests |= file_requests(uri, binary.as_uri(), (tmp_path / "b.spvasm").as_uri(), TYPED[:typed], revision)
        started = {method: wire.start(method, params) for method, params in requests.items()}
        codes = [found["code"] for found in wire.diagnostics(uri)]
        assert "internal-error" not in codes
        for method, number in started.items():
            [answer] = wire.answers(number)
            assert error_of(answer) is None or (method, error_of(answer)) == ("spirv-ls/saveBinary", fuzz.REFUSED)
            answered |= {method} if answer.get("result") else set()
        assert not any("spirv-ls failed" in message for message in wire.shown())
    assert codes == []
    assert source.with_suffix(".spv").read_bytes() == binary_of(TYPED)
    never_had_a_result = {method.partition("/")[2] for method in requests.keys() - answered}
    about_files = {"assemble", "disassemble", "mayAutoSave"}
    assert never_had_a_result == {*about_files, "incomingCalls", "outgoingCalls", "onTypeFormatting"}


def test_fuzzed_requests(tmp_path):
    fuzzer = fuzz.Fuzzer(tmp_path, fuzz.samples())

    @settings(max_examples=12)
    @given(*fuzz.INPUTS)
    def run(seed, junk, words):
        fuzzer.run(seed, junk, words)

    run()
    assert fuzzer.counts["with a result"] > 1000


def test_every_request_has_one_answer_for_an_unknown_document_bad_parameters_and_after_shutdown(wire):
    for method, params in REQUESTS.items():
        assert error_of(wire.ask(method, params)) in (None, fuzz.REFUSED), method
        for bad in (
            None,
            1,
            [],
            {"uri": 1, "textDocument": {"uri": "a"}, "position": "here", "title": {}, "query": {}},
        ):
            assert error_of(wire.ask(method, bad)) in (None, fuzz.INVALID), (method, bad)
    wire.ask("shutdown", None)
    assert {error_of(wire.ask(method, params)) for method, params in REQUESTS.items()} == {-32600}
    assert wire.shown() == []


@pytest.mark.parametrize(
    "message",
    [
        {"id": 7, "method": "textDocument/didSave", "params": {"textDocument": {"uri": URI}}},
        {"id": 7, "method": "$/cancelRequest", "params": {"id": 1}},
        {"id": 7},
        {"id": [7], "method": "shutdown"},
    ],
)
def test_what_is_no_request_but_has_an_id_is_refused(wire, message):
    wire.send(**message)
    assert list(map(error_of, wire.received)) == [-32600]


def test_request_without_an_id_is_ignored(wire):
    wire.notify("spirv-ls/controlFlowGraph", {})
    wire.notify("shutdown", None)
    assert (wire.received, error_of(wire.ask("workspace/symbol", {"query": ""}))) == ([], None)


def test_name_with_a_nul_is_no_file(wire, tmp_path):
    uri = (tmp_path / "a.spvasm").as_uri() + "%00"
    wire.open(uri, VALID)
    wire.save(uri)
    assert (wire.diagnostics(uri), wire.shown()) == ([], [])


@pytest.mark.parametrize("how", ["cancel", "shutdown", "same id"])
def test_long_request_is_cancelled(wire, how):
    wire.open(URI, LONG)
    method = "textDocument/references"
    number = wire.start(method, REQUESTS[method])
    assert wire.answers(number) == []
    if how == "cancel":
        wire.notify("$/cancelRequest", {"id": number})
    elif how == "shutdown":
        wire.start("shutdown", None)
    else:
        wire.send(id=number, method=method, params=REQUESTS[method])
    wire.settle()
    assert list(map(error_of, wire.answers(number))) == [fuzz.CANCELLED, None][: 1 + (how == "same id")]


def test_references_to_a_common_id_let_a_definition_past(wire):
    wire.open(URI, LONG)
    references, definition = (
        wire.start(method, REQUESTS[method]) for method in ("textDocument/references", "textDocument/definition")
    )
    assert (len(wire.answers(references)), len(wire.answers(definition))) == (0, 1)
    wire.settle()
    assert len(wire.answers(references)[0]["result"]) == 8003


def fail(*arguments):
    raise KeyError(id(arguments))


def logged(caplog):
    return [record for record in caplog.records if record.levelno >= logging.ERROR and record.exc_info]


@pytest.mark.parametrize("method", ["textDocument/definition", "textDocument/references"])
def test_fault_in_a_feature_is_told_once_and_spares_the_others(wire, monkeypatch, caplog, method):
    wire.open(URI, VALID)
    monkeypatch.setattr(navigation, "id_at", fail)
    assert [error_of(wire.ask(method, REQUESTS[method])) for _ in range(3)] == [-32603, None, None]
    [message] = wire.shown()
    assert (method in message, len(logged(caplog))) == (True, 1)
    assert wire.ask("textDocument/documentSymbol", REQUESTS["textDocument/documentSymbol"])["result"]


def test_fault_in_a_rule_is_told_once_and_spares_the_others(wire, monkeypatch, caplog):
    monkeypatch.setattr(checker, "_logged", set())
    monkeypatch.setattr(RULES, "_chosen", {})
    monkeypatch.setitem(RULES.by_opcode, "OpIAdd", [Rule("faulty", fail), *RULES.by_opcode["OpIAdd"]])
    wire.open(URI, LONG.replace("%s9 = OpIAdd %u32 %one", "%s9 = OpIAdd %void %one"))
    wire.settle()
    wire.edit(URI, at(10, 4), at(10, 4), "s")
    first, second = wire.diagnostics(URI)
    assert (first["code"], second["range"]["start"]["line"], len(logged(caplog))) == ("internal-error", 20, 1)


def test_fault_in_checking_is_told_once_and_spares_navigation(wire, monkeypatch, caplog):
    monkeypatch.setattr(Module, "diagnostics", fail)
    wire.open(URI, VALID)
    for _ in range(3):
        wire.edit(URI, at(11, 0), at(11, 0), " ")
        assert wire.ask("textDocument/definition", REQUESTS["textDocument/definition"])["result"]
    assert (len(wire.shown()), len(logged(caplog))) == (1, 1)


def test_fault_in_following_an_edit_loses_no_text(wire, monkeypatch):
    wire.open(URI, VALID)
    monkeypatch.setattr(type(wire.session.documents[URI].modules.modules[0].index), "update", fail)
    for _ in range(2):
        wire.edit(URI, at(6, 4), at(6, 4), "r")
    assert "did you mean '%onerr'" in wire.diagnostics(URI)[0]["message"]
    assert len(wire.shown()) == 1


@pytest.mark.parametrize("answer", [{"result": None}, {"error": {"code": -32603, "message": "no"}}, None])
def test_long_work_reports_progress_to_a_client_that_takes_it(monkeypatch, answer):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(
        "spirv_ls.server.session._SLICE_SECONDS", 0
    )  # so that the work takes many slices on any machine
    with Wire(CAPABLE | {"window": {"workDoneProgress": answer is not None}}) as wire:
        wire.open(URI, LONG)
        for _ in range(3):
            wire.session.work()
        asked = [each for each in wire.received if each.get("method") == "window/workDoneProgress/create"]
        assert (len(asked), wire.sent("$/progress")) == (answer is not None, [])
        for each in asked:
            wire.send(id=each["id"], **answer)
        wire.settle()
        values = [{"kind": "begin", "title": "spirv-ls", "message": "Checking an unsaved module"}, {"kind": "end"}]
        expected = [{**asked[0]["params"], "value": value} for value in values] if answer and "result" in answer else []
        assert wire.sent("$/progress") == expected


def test_short_work_reports_none(monkeypatch):
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    with Wire({"window": {"workDoneProgress": True}}) as wire:
        wire.open(URI, LONG)
        wire.settle()
        assert [each["method"] for each in wire.received] == ["textDocument/publishDiagnostics"]
