"""What several features' pages share: view decorators, page frames, forms and markup."""
