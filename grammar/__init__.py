"""Data that is installed as `spirv_ls.grammar`: the word grammar and the Khronos JSON grammars."""
