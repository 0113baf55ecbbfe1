fn main() -> std::process::ExitCode {
    segscope::cli::run()
}
