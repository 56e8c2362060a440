import pytest
import torch

from amrtool.models.decode.attention import FusedAttention, HalfAttention, View

HEADS, NUMBERS, SCALE = 3, 8, 0.3


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("attention", "tolerance"), [(FusedAttention, 1e-5), (HalfAttention, 1e-2)]
)
def test_attention_equals_a_plain_computation(attention, tolerance, seed):
    torch.manual_seed(seed)
    ends, widths = torch.randint(1, 30, (40,)), torch.randint(1, 4, (40,))
    rows = torch.arange(40).repeat_interleave(widths)
    columns = torch.cat([torch.arange(width) for width in widths])
    length = int(ends.max())
    sees = (torch.rand(len(rows), length) < 0.7) & (torch.arange(length) < ends[rows, None])
    sees[:, 0] = True
    mask = torch.where(sees[:, None], torch.randn(len(rows), HEADS, length), -torch.inf)
    keys, values = torch.randn(2, 40, HEADS, length + 5, NUMBERS)
    asked = torch.randn(len(rows), HEADS, NUMBERS)

    caches = [
        attention.cache(part, 40, length + 5, is_keys=part is keys).copy_(part)
        for part in (keys, values)
    ]
    attend = attention(View(rows, columns, mask, ends.tolist()), 3, caches[0], SCALE)

    scores = torch.einsum("thn,thsn->ths", asked, keys[rows, :, :length]) * SCALE + mask
    expected = torch.einsum("ths,thsn->thn", scores.softmax(2), values[rows, :, :length])
    assert torch.allclose(attend(asked, *caches), expected, atol=tolerance)
