import js from "@eslint/js";

// The type checker knows the browser's own names, so it is the one that reports an undefined name.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
