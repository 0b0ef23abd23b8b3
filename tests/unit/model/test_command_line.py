"""The commands that messages suggest."""

from govbench.model.wording import CommandLine


def test_every_command_gets_the_same_options():
    assert CommandLine(("--config", "my gate.yml")).of("explain") == "govbench explain --config 'my gate.yml'"


def test_a_folder_that_is_named_like_a_command_keeps_its_name():
    assert CommandLine(folder="govbench baseline").of("snapshot") == "cd 'govbench baseline' && govbench snapshot"
