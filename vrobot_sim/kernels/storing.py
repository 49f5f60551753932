"""Leaves a kernel's bitcode out of the cache. Parsing it is half of the time that loading takes.

numba keeps it to link the kernel into other compiled code, which only Python calls here, and to learn the names in
the machine code. The names stay. Should numba store something else, it is left as it is, and loading is merely slower.
"""

from typing import Any

from llvmlite import binding


def without_bitcode(stored: Any) -> Any:
    match stored:
        case ((str(name), "object", (bytes(machine_code), bytes(bitcode))), *rest):
            return ((name, "object", (machine_code, _names_in(bitcode))), *rest)
    return stored


def _names_in(bitcode: bytes) -> bytes:
    module = binding.parse_bitcode(bitcode)
    hidden = (binding.Linkage.internal, binding.Linkage.private)
    defined = (each for each in (*module.functions, *module.global_variables) if not each.is_declaration)
    names = (each.name for each in defined if each.linkage not in hidden)
    escaped = ("".join(f"\\{byte:02x}" for byte in name.encode()) for name in names)
    return bytes(binding.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in escaped)).as_bitcode())
