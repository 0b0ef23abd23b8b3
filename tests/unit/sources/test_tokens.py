"""Which credentials a snapshot stores whole."""

import pytest

from govbench.store.tokens import break_tokens, rejoin_tokens, whole_credentials


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "FAKEfake0123456789" * 2,
        "AKIA" + "FAKE" * 4,
        "password = 'not-a-real-one'",
        "Bearer fake.fake.fake",
        "postgres://user:invalid@db.example",
        "-----BEGIN " + "PRIVATE KEY-----\nFAKEfake0123456789",
    ],
)
def test_a_credential_is_split_unless_it_was_copied(text):
    broken = break_tokens({"command": text})
    assert (text in broken["command"], whole_credentials(broken)) == (False, set())
    assert rejoin_tokens(broken) == break_tokens({"command": text}, whole_credentials(text)) == {"command": text}


@pytest.mark.parametrize(
    "text",
    ["password=", "-----BEGIN " + "PRIVATE KEY-----", "--dangerously-skip-permissions", "AuthorizedKeysCommandUser"],
)
def test_words_alone_are_no_credential(text):
    assert whole_credentials(text) == set()
