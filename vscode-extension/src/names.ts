// Names that package.json declares.
export const LANGUAGE = "spirv";
export const SECTION = "spirv-ls";
export const PATH_SETTING = `${SECTION}.path`;
export const PYTHON_SETTING = `${SECTION}.python`;
export const TARGET_SETTING = `${SECTION}.targetEnv`;
export const BINARY_SCHEME = "spirv-binary";
export const BINARY_EDITOR = `${SECTION}.binary`;
