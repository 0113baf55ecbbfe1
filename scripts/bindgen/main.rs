//! `segscope-bindgen MODULE.wasm FOLDER`: writes the module with its bindings, and their glue.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (module, folder) = arguments.next().zip(arguments.next()).ok_or("give a module and a folder")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.no_modules(true)?.omit_default_module_path(false);
    Ok(bindgen.input_path(module).generate(folder)?)
}
