"""Words that say what a table is about, in the languages in which most readings are published."""

from typing import Literal

Subject = Literal[
    "measured",  # What is rarely named but as a reading.
    "physical",  # What instruments measure, and specifications list too.
    "summary",  # Summaries of readings, and their age.
    "setting",  # Where instruments are found.
    "other",  # Goods, money, sport, files and places.
    "planned",  # What is expected or allowed, and not what was measured.
    "posting",  # What a site says of its posts and members, or a form asks for.
]

# Whole words, and stems that may stand inside a longer word. Two words in a row are also tried as one.
# Latin letters are compared without their accents.
WORDS: dict[Subject, tuple[str, str]] = {
    "measured": (
        """wind winds gust gusts rain snow snw dew dewp dwpt rh relh hum baro wdir wspd gst wvht atmp wtmp prcp
        tmax tmin tavg slp tide tides swell wave waves gage gauge discharge inflow outflow runoff aqi pm10 pm2
        pm25 o3 no2 so2 co2 nox voc tvoc uv snr rssi rsrp rsrq sinr mer occupied vacant frei freie belegt sst swe
        rxmer mixr sknt drct vent vento viento pluie neige nieve neve chuva regen regn vind tuuli wiatr vitr debit
        caudal vazao portata libres libre liberi vrij ledige wolne 風 雨 雪 ветер снег""",
        """humid humed umid dewpoint windchill windspe winddir windgust heatindex baromet precip visibili salini
        turbid radiation radiacion irradian dissolved conductivi moisture waterlevel riverlevel sealevelpres
        noisemargin ozon signallevel signalstrength signalto attenuation codewords correctables uncorrect occupan
        freespaces freespots availablespaces spacesfree spacesavailable bikesavailable docksavailable airtemp
        watertemp seatemp soiltemp outsidetemp outdoortemp outtemp intemp rainfall rainrate snowfall snowdepth
        snowbase basedepth streamflow sunshine evapo feuchte feuchtigkeit niederschlag luftdruck pegel wasserstand
        abfluss durchfluss schnee taupunkt windgeschw windricht windstark sonnenschein feinstaub lufttemp
        wassertemp rafale rosee enneig pluvio hauteurd lluvia racha rocio niveldel pioggia raffica rugiada
        idrometr neerslag vochtig luchtdruk windsnel waterstand nederb nedb fuktighet lufttryk lufttryck vannf
        vattenst kosteus ilmanpaine sademaara wilgotn opad przeplyw stanwody vlhkost srazk prutok paratartalom
        csapadek vizallas yagis ruzgar kelembaban curahhujan влажност осадк ветра уровеньвод расходвод видимост
        вологіст опад υγρασ βροχ ανεμ 气温 氣溫 気温 水温 水溫 湿度 濕度 溼度 气压 氣壓 気圧 风速 風速 风向 風向
        风力 降水 降雨 雨量 能见度 露点 水位 潮位 浪高 波高 积雪 積雪 降雪 日照 入库流 出库流 貯水 蓄水 溶解氧
        浊度 氨氮 电导率 空气质量 空氣品質 污染物 臭氧 二氧化 辐射 線量 震级 信噪比 信号强度 剩余车位 空余车位
        空闲车位 剩餘車位 负荷 发电量 發電量 発電量 检测值 监测值 实测 기온 습도 풍속 풍향 강수 기압 수위 미세먼지""",
    ),
    "physical": (
        """temp tmp pres level flow stage depth speed power pwr load demand generation voltage volt volts current
        freq signal noise co magnitude mag hdd cdd solar hydro nuclear coal battery input output fan base summit
        storage spaces platze places plazas nivel niveles niveau livello nivo tlak druck""",
        """temperat temperad teplot lampotila homersek sicaklik pressure pression presion pressao cisnien frequen
        frecuen tension spannung leistung potenc potenz puissance erzeugung verbrauch consum generat demanda
        температур давлени напряжени мощност уровень частот θερμοκρασ 温度 溫度 压力 流量 流速 电压 電圧 电流 功率
        電力 频率 浓度 濃度 深度 噪声 온도 전압""",
    ),
    "summary": (
        """min max avg mean average high low highest lowest peak now today yesterday past overnight season hr hrs
        hour hours reading readings value valor valeur wert trend currently latest updated ist media heute hoy""",
        "minim maxim tenden aktuell actual actuel messwert 最高 最低 平均 当前 实时 读数 累计 現在 текущ",
    ),
    "setting": (
        """river rivers buoy buoys sensor sensors station stations gauge gage observed conditions sounding parking
        downstream upstream grid inverter reservoir dam seismic metar modem docsis ups pws aws rio ski snowreport""",
        """weather observation observac monitoring readings climat meteo hydro hidro idro telemetry airquality
        waterml waterdata waterservices carpark parkh parkpl parkleit parken parkeer aparcam parchegg wetter
        messstel messwert messdaten earthquake thermomet photovolt estacion stazion embalse pogod pocasi
        weerstation vader powersystem energyproduction погод метео гидро датчик καιρ 监测 監測 观测 觀測 観測 实况
        气象 氣象 気象 天气 水情 水文 水质 传感器 测站 測站 站点 停车 停車 駐車 地震 水库 水庫 雨情 电网 관측 날씨""",
    ),
    "other": (
        """price prices cost fee fees salary revenue sales bid ask shares pts points won lost wins losses played
        goals team rank score votes calories protein fat filename modified model weight dimensions warranty
        material capacity size brand color colour rated operating nominal default range lat lon latitude longitude
        altitude sunrise sunset moon azimuth equinox twilight specs review reviews product products shop buy prix
        precio prezzo poids peso""",
        """specific topspeed horsepower torque preis gewicht abmessung цена размер характеристик 价 價 価 金额 涨跌
        涨幅 成交 收入 利润 积分 排名 球队 比分 文件 型号 规格 参数 尺寸 重量 额定 工作温度""",
    ),
    "planned": (
        "tomorrow tonight outlook chance threshold thresholds limit danger alert alerta mon tue wed thu fri sat sun",
        """forecast monday tuesday wednesday thursday friday saturday sunday vorhersage prognos prevision previsao
        pronostic umbral прогноз 预报 預報 予報 阈值""",
    ),
    "posting": (
        """post posts posted poster joined join since messages replies reply views viewed votes likes threads
        topics asked member members reaction reputation karma followers author by published updated comment
        comments email mail password username tel fax phone dabei seit ort themen autor auteur inscrit posty
        subtotal""",
        """regist beitrag mensaje mensagen messaggi iscritt inscription berichten wiadomo dolaczy сообщен регистр
        просмотр автор 帖 注册 註冊 回复 评论 阅读 浏览 粉丝 关注 作者 来源 编辑 投稿 登録 返信 电话 邮箱 联系""",
    ),
}
# The words that open a stem of two.
OPEN_PHRASES = """water river signal snow base air sea soil out outside outdoor heat noise free available spaces bikes
    docks car power energy top hauteur nivel stan curah уровень расход"""
