"""The installation's Ed25519 key. Public keys and signatures travel as lowercase hex."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from domain.errors import BadValue, WrongMoment
from domain.store.chain import Fault
from domain.store.files import read_short_text, write_whole
from domain.store.locks import Lock

_PEM = re.compile(r"-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----")


@dataclass(frozen=True, slots=True)
class Signer:
    _key: Ed25519PrivateKey

    @staticmethod
    def of(installation_folder: Path) -> "Signer":
        """Makes the key on first use."""
        path = installation_folder / "keys" / "signing.pem"
        if not path.exists():
            _make_key(path)
        try:
            key = serialization.load_pem_private_key(path.read_bytes(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            raise BadValue(f"{path} is damaged. Bring it back from a backup.") from error
        if not isinstance(key, Ed25519PrivateKey):
            raise BadValue(f"{path} is not an Ed25519 key.")
        return Signer(key)

    @property
    def public_key(self) -> str:
        return self._key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self._key.sign(message).hex()


def _make_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with Lock(path.with_suffix(".lock")) as turn:
        if not turn.acquire(wait_seconds=10):
            raise WrongMoment("Another command is still making the signing key.")
        if not path.exists():  # another process may have made it while this one waited
            pem = Ed25519PrivateKey.generate().private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            write_whole(path, pem, mode=0o600)


def signature_fault(
    what: str, message: bytes, signature: str, signer: str, trusted_key: str | None
) -> Fault | None:
    """`signer` is the key that the document itself names, which alone proves nothing."""
    if trusted_key not in (None, signer):
        return Fault(None, f"{what} was signed with another key, {signer}.")
    try:
        _public(signer).verify(bytes.fromhex(signature), message)
    except InvalidSignature:
        return Fault(None, f"{what} was altered after it was signed.")
    return None


def as_pem(public_key: str) -> str:
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return _public(public_key).public_bytes(*form).decode()


def read_public_key(path: Path) -> str:
    """From PEM, or from the 64 hex digits that a checkpoint shows."""
    text = read_short_text(path, "a public key")
    if re.fullmatch("[0-9a-fA-F]{64}", text.strip()):
        return text.strip().lower()
    if "PRIVATE KEY" in text:
        raise BadValue(f"{path} is a private key. `sabot checkpoint --public-key` prints its pair.")
    blocks = {"".join(block.split()) for block in _PEM.findall(text)}
    if len(blocks) != 1:
        raise BadValue(
            f"{path} must hold one public key, as `sabot checkpoint --public-key` prints."
        )
    try:
        key = serialization.load_der_public_key(base64.b64decode(blocks.pop(), validate=True))
    except (ValueError, UnsupportedAlgorithm) as error:
        raise BadValue(f"The public key in {path} is damaged.") from error
    if not isinstance(key, Ed25519PublicKey):
        raise BadValue(f"The public key in {path} is not an Ed25519 key.")
    return key.public_bytes_raw().hex()


def _public(public_key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
