spinseek_module(unit spinseek_follow_up ZLIB::ZLIB)
