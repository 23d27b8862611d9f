"""Made-up scenes whose right decisions are known. A patch may not spoil one that its provider gets right."""
