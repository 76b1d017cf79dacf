// The name of the custom element, which the Rust side defines just before each script.
declare const tag: string;
