// Names that package.json declares.
export const LANGUAGE = "spirv";
export const SECTION = "spirv-ls";
export const PATH_SETTING = `${SECTION}.path`;
