"""The Code page says which code runs, and shows both forms where there are two."""

from playground.workbench import model_edits


def shown(user):
    return user.find("code_that_runs").text(), user.find("rule_code").toPlainText()


def test_a_faster_form_is_named_and_can_be_read(user):
    user.use("moons", "mlp", epochs=1)
    user.page.drawer.open_page("code")
    sentence, code = shown(user)
    assert sentence.startswith("A faster form runs in place of backward_pass() and back_propagate().")
    assert "def backward" in code and "FusedPass" not in code
    user.find("code_form").setCurrentIndex(1)
    assert shown(user)[1].startswith("class FusedPass")

    user.document.apply("Dropout", lambda scene: model_edits.set_everywhere(scene, dropout=0.5))
    assert shown(user)[0].startswith("A more general form runs in place of backward_pass().")

    user.use("moons", "qda")
    sentence, code = shown(user)
    assert sentence == "This is the code that runs." and code.startswith("def class_gaussians")
    assert not user.find("code_form").isVisible()
