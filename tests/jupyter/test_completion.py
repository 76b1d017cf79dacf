"""Tab in a Rust cell."""

from tests.kernels import Kernel


def test_tab_gives_public_names_anywhere_in_a_cell(kernel):
    kernel.run("let gl = canvas(1, 1);")
    names = {match.partition("(")[0] for match in kernel.complete("gl.")["matches"]}
    assert "draw_arrays" in names and not names & {"0", "recording", "bundle", "evcxr_display"}
    for code, name in [
        ("gl.enable(DEP", "DEPTH_TEST"),
        ("gl.enable(", "DEPTH_TEST"),
        ("for _ in 0..2 { gl.draw_arrays(TRI", "TRIANGLES"),
        ("assert_eq!(Some(LESS), Some(LEQ", "LEQUAL"),
        ("let x: f32 = std::f32::consts::P", "PI"),
        ("let all: Vec<Canv", "Canvas"),
        (":va", ":vars"),
    ]:
        reply = kernel.complete(code)
        assert name in reply["matches"] and name.startswith(code[reply["cursor_start"] : reply["cursor_end"]]), code


def test_a_pause_does_the_work_that_the_first_tabs_would_wait_for():
    with Kernel() as kernel:
        kernel.run("let gl = canvas(1, 1);")
        before = kernel.work_done
        kernel.settle()
        in_pause = kernel.work_done - before
        for code, name in [("gl.enable(DEP", "DEPTH_TEST"), ("gl.dr", "draw_arrays"), ("vec![1].it", "iter")]:
            before = kernel.work_done
            assert name in {match.partition("(")[0] for match in kernel.complete(code)["matches"]}
            assert kernel.work_done - before < in_pause / 6, code
