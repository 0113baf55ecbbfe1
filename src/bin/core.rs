//! Links the library's exports into a wasm module. The loader calls them; nothing runs at start.

use segscope as _;

fn main() {}
