"""Signs or verifies cards with the official Python SDK: a JSON request a line, and its answer."""

import json
import sys

from a2a.client.card_resolver import parse_agent_card
from a2a.utils.signing import (
    InvalidSignaturesError,
    create_agent_card_signer,
    create_signature_verifier,
)
from google.protobuf.json_format import MessageToDict
from jwt import PyJWK


def sign(card, key):
    header = {"alg": key["alg"], "kid": key["kid"], "typ": "JOSE"}
    return MessageToDict(create_agent_card_signer(PyJWK(key), header)(parse_agent_card(card)))


def verifies(card, key):
    verify = create_signature_verifier(lambda _kid, _jku: PyJWK(key), [key["alg"]])
    try:
        verify(parse_agent_card(card))
    except InvalidSignaturesError:
        return False
    return True


for line in sys.stdin.buffer:
    action, card, key = json.loads(line)
    print(json.dumps({"sign": sign, "verifies": verifies}[action](card, key)), flush=True)
