def test_explains_a_code(cli):
    done = cli("explain", "not-dominated")
    assert done.status == 0
    assert all(part in done.text for part in ("Every path", "Wrong:", "Right:", "    %either = OpPhi"))


def test_lists_the_codes_and_suggests_one(cli):
    assert "undefined-id" in cli("explain").text.split()
    done = cli("explain", "undefined_id")
    assert (done.status, "did you mean `undefined-id`" in done.errors) == (2, True)


def test_code_without_examples(cli):
    done = cli("explain", "truncated-binary")
    assert (done.status, "ends inside an instruction" in done.text, "Wrong:" in done.text) == (0, True, False)
