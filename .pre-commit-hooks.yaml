- id: spirv-ls-check
  name: spirv-ls check
  description: Report every problem in SPIR-V assembly files and binaries
  entry: spirv-ls check
  language: python
  files: \.(spvasm(32|64)?|spv)$
