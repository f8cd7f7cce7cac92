"""The builder, as its users see it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from spirv_ls.binary.encoder import encode
from spirv_ls.builder.draft import Draft
from spirv_ls.builder.errors import Refusal
from spirv_ls.builder.ids import Id
from spirv_ls.ide.formatting import lay_out
from spirv_ls.library.diagnostics import Diagnostic, error_from
from spirv_ls.library.functions import Folder, flags_from, grammar_from
from spirv_ls.library.module import Module
from spirv_ls.settings import Configuration, resolve
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.targets import LATEST, TARGETS
from spirv_ls.syntax.header import Header
from spirv_ls.syntax.heads import intended_opcode
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.wording import did_you_mean, quote, suggest

if TYPE_CHECKING:
    from spirv_ls.builder.generated import CoreInstructions, SpecOperations
else:
    CoreInstructions = object


class Builder(CoreInstructions):
    """Builds a module. Each opcode is a method, which takes operands as assembly does and returns the result id.

    A wrong operand raises `SpirvError` and leaves the builder as it was. `check_types=False` lets operands of the wrong
    type through, for modules that are meant to be invalid. `version`, such as "1.3", defaults to the target's.
    """

    def __init__(
        self,
        target_env: str | None = None,
        *,
        version: str | None = None,
        options: Iterable[str] = (),
        check_types: bool = True,
        grammar_dir: Folder = None,
    ) -> None:
        if version is not None and f"spv{version}" not in TARGETS:
            raise ValueError(f"{quote(str(version))} is not a version of SPIR-V, which go from 1.0 to {LATEST}")
        configuration = Configuration(flags_from(target_env, options), version=TARGETS.get(f"spv{version}"))
        self._settings, _ = resolve(configuration, Header())
        self._grammar = grammar_from(grammar_dir)
        self._draft = Draft(self._grammar, self._settings, check_types, self._new_id)

    @property
    def spec(self) -> SpecOperations:
        """The operations of `OpSpecConstantOp`: `b.spec.OpIAdd(u32, x, y)`."""
        return cast("SpecOperations", _SpecOperations(self))

    def reserve(self, name: str | None = None) -> Id:
        """An id to use now and define later, by passing it as `result`."""
        return self._draft.reserve(name)

    def emit(self, opcode: str, /, *operands: object, **options: Any) -> Any:
        """Add an instruction by name: `b.emit("OpIAdd", u32, x, y)` is `b.OpIAdd(u32, x, y)`."""
        if opcode not in self._grammar.opcodes:
            raise Refusal("unknown-opcode", self._no_such_opcode(opcode)).error()
        return self._draft.call(self._grammar.opcodes[opcode], operands, options)

    def text(self) -> str:
        """The assembly so far. Its comments hold the version and the target."""
        settings = self._settings
        lines = ["; SPIR-V", f"; Version: {settings.version}"]
        options = sorted([*settings.options, *(f"{key}={value}" for key, value in settings.valued_options.items())])
        if directives := [f"target-env={settings.target}", *options] if settings.target else options:
            lines.append(f"; spirv-ls: {' '.join(directives)}")
        lines += [lay_out(statement.words) for statement in self._draft.layout.statements()]
        return "\n".join(lines) + "\n"

    def binary(self) -> bytes:
        """What `text` assembles to. It is not validated, but a reserved id that is used must have been defined."""
        statements, undefined = list(self._draft.layout.statements()), self._draft.reserved.keys()
        if undefined and any(not undefined.isdisjoint(statement.words) for statement in statements):
            found = [diagnostic for diagnostic in self.diagnostics() if diagnostic.code == "undefined-id"]
            raise error_from("a reserved id is used, but was never passed as `result`", found)
        binary, _ = encode(statements, self._grammar, self._settings.version)
        assert binary is not None  # each statement was matched when it was made
        return binary

    def diagnostics(self) -> list[Diagnostic]:
        """All that the validator finds in the module so far, placed in `text`."""
        return self.module().diagnostics()

    def module(self) -> Module:
        """The module so far, to be asked about types, uses and values. It takes this builder's ids."""
        return Module(Source(self.text(), self._grammar), Configuration())

    def _method(self, opcode: str, *leading: object) -> Callable[..., Any]:
        """It takes a result type and operands, and emits the opcode with `leading` between them."""
        return lambda result_type, /, *rest, **options: self.emit(opcode, result_type, *leading, *rest, **options)

    def _new_id(self, name: str, op: Opcode) -> Id:
        return _Import(name, self) if op.name == "OpExtInstImport" else Id(name, self._draft)

    def _no_such_opcode(self, name: str) -> str:
        return f"{quote(name)} is not an opcode{did_you_mean(intended_opcode(name, self._grammar))}"

    if not TYPE_CHECKING:  # so that type checkers go by the stub, and see a misspelt opcode

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            if name not in self._grammar.opcodes:
                raise AttributeError(self._no_such_opcode(name))
            method = self.__dict__[name] = partial(self.emit, name)
            return method

        def __dir__(self):
            return [*super().__dir__(), *self._grammar.opcodes]


class _SpecOperations:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        known = self._builder._grammar.spec_operations
        if name[:2] != "Op" or name[2:] not in known:
            meant = suggest(name, known)
            hint = did_you_mean(meant and f"Op{meant}")
            raise AttributeError(f"{quote(name)} is not an operation of `OpSpecConstantOp`{hint}")
        return self._builder._method("OpSpecConstantOp", name[2:])

    def __dir__(self) -> list[str]:
        return [f"Op{name}" for name in self._builder._grammar.spec_operations]


class _Import(Id):
    """The id of an extended instruction set, whose instructions are its methods."""

    def __init__(self, name: str, builder: Builder) -> None:
        super().__init__(name, builder._draft)
        self._builder = builder

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in (known := self._builder._draft.instructions_of(self)):
            raise AttributeError(f"{quote(name)} is not an instruction of this set{did_you_mean(suggest(name, known))}")
        return self._builder._method("OpExtInst", self, name)

    def __dir__(self) -> list[str]:
        return list(self._builder._draft.instructions_of(self))
