spinseek_module(v1 spinseek_screen)
